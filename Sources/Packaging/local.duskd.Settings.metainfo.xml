<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.duskd.Settings</id>
  <name>Light and Dark</name>
  <summary>Choose light or dark for each app</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Each app can follow the system, stay light or stay dark, and its open windows change at once.
      The whole desktop can turn dark at sunset, or at fixed times.
    </p>
  </description>
  <launchable type="desktop-id">local.duskd.Settings.desktop</launchable>
  <provides><binary>duskd-settings</binary></provides>
  <requires><display_length compare="ge">360</display_length></requires>
  <supports><control>keyboard</control><control>pointing</control></supports>
  <content_rating type="oars-1.1"/>
</component>
