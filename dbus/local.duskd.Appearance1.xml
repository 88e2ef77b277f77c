<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node name="/local/duskd/Appearance1">
  <!--
    local.duskd.Appearance1:
    @short_description: Light and dark mode, app by app

    On the session bus, under the name local.duskd.Appearance1.

    A mode is "follow", "dark" or "light". A scheme is "dark" or "light". An app id is 1 to 255
    bytes of A-Z a-z 0-9 . _ - that start with neither a dot nor a hyphen.

    A state holds the properties, Version aside. An app's state adds AppOverride (s) and Inversion
    (s), and its EffectiveScheme, PortalColorScheme and Source are the app's own. Ignore keys that
    you do not know.

    A caller that changes anything must stay connected until the reply.
  -->
  <interface name="local.duskd.Appearance1">
    <!-- GetAppScheme: The app's effective scheme. Every valid id has one. -->
    <method name="GetAppScheme">
      <arg name="app_id" type="s" direction="in"/>
      <arg name="scheme" type="s" direction="out"/>
    </method>

    <!-- GetAppState: The app's whole state, in one consistent read. -->
    <method name="GetAppState">
      <arg name="app_id" type="s" direction="in"/>
      <arg name="state" type="a{sv}" direction="out"/>
    </method>

    <!-- SetAppOverride: Stores the app's mode, and returns once that is durable. "follow" deletes
      the entry. -->
    <method name="SetAppOverride">
      <arg name="app_id" type="s" direction="in"/>
      <arg name="mode" type="s" direction="in"/>
    </method>

    <!-- SetAppInversion: Stores the scheme in which the compositor inverts the app's windows: "dark",
      "light" or "never". While it can, the app's EffectiveScheme is what the user sees, and its
      PortalColorScheme what the app is told. Not for sandboxed callers. -->
    <method name="SetAppInversion">
      <arg name="app_id" type="s" direction="in"/>
      <arg name="when" type="s" direction="in"/>
    </method>

    <!-- ToggleApp: Flips the app's effective scheme, and returns the new one. Stores "follow" if
      the app would inherit that scheme anyway. -->
    <method name="ToggleApp">
      <arg name="app_id" type="s" direction="in"/>
      <arg name="scheme" type="s" direction="out"/>
    </method>

    <!-- Toggle: The same for the session. Under a schedule, it lasts until the next switch. -->
    <method name="Toggle">
      <arg name="scheme" type="s" direction="out"/>
    </method>

    <!-- SetOverrideUntil: Sets the session's mode until that time, in Unix microseconds; 0 means the
      schedule's next switch. It then returns to "follow". -->
    <method name="SetOverrideUntil">
      <arg name="mode" type="s" direction="in"/>
      <arg name="until" type="t" direction="in"/>
    </method>

    <!-- ListAppOverrides: Every stored app override, from id to mode. -->
    <method name="ListAppOverrides">
      <arg name="overrides" type="a{ss}" direction="out"/>
    </method>

    <!-- GetAppID: The id under which that process is known, or an empty string. Not for sandboxed
      callers. -->
    <method name="GetAppID">
      <arg name="pid" type="u" direction="in"/>
      <arg name="app_id" type="s" direction="out"/>
    </method>

    <!-- ListRunningApps: The apps on the bus, each with AppID (s); Reach (s): "live", "inverted",
      "partial", "own-theme", "unknown", "restart" or "unreachable"; and Advice (s): one sentence that says what
      the user can do, or empty. Not for sandboxed callers. -->
    <method name="ListRunningApps">
      <arg name="apps" type="aa{sv}" direction="out"/>
    </method>

    <!--
      Changed:
      @scope: "/" with the session's state, when that changes and once at start-up; or "/APP_ID"
        with that app's state, when its override or its inversion changes.

      Match on arg0path='/APP_ID', which receives both scopes. An app with an override must not
      take the session's state for its own: call GetAppScheme on each signal.
    -->
    <signal name="Changed">
      <arg name="scope" type="s"/>
      <arg name="state" type="a{sv}"/>
    </signal>

    <!-- Version: The version of this interface: 1. -->
    <property name="Version" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!-- SystemScheme: The desktop's setting: "no-preference", "dark" or "light". -->
    <property name="SystemScheme" type="s" access="read"/>

    <!-- Override: The session-wide mode. Setting it holds until it is set again. -->
    <property name="Override" type="s" access="readwrite"/>

    <!-- EffectiveScheme: The scheme of an app with no override of its own. -->
    <property name="EffectiveScheme" type="s" access="read"/>

    <!-- PortalColorScheme: EffectiveScheme in the portal's encoding: 1 for dark; for light 2, or 0
      when Source is "default". -->
    <property name="PortalColorScheme" type="u" access="read"/>

    <!-- Source: What decided EffectiveScheme: "override", "battery", "schedule", "system" or "default", and in
      an app's state also "app-override". Later versions may add others. -->
    <property name="Source" type="s" access="read"/>

    <!-- NextTransition: The schedule's next switch in Unix microseconds, or 0. -->
    <property name="NextTransition" type="t" access="read"/>

    <!-- OverrideUntil: When Override returns to "follow" by itself, in Unix microseconds, or 0. -->
    <property name="OverrideUntil" type="t" access="read"/>
  </interface>
</node>
