# `make rpm` builds this from the work tree.
# A static Swift runtime has no sources for a debug package.
%global debug_package %{nil}
# An adapter is loaded only by apps that have its toolkit, and the effect only by its KWin, so they add no dependency.
%global __requires_exclude_from ^%{_libdir}/duskd/
%global __provides_exclude_from ^%{_libdir}/duskd/

Name:           duskd
Version:        2.0.0
Release:        1%{?dist}
Summary:        Light and dark mode for the desktop, app by app
# rpmbuild needs the tag. No licence has been chosen.
License:        LicenseRef-Unspecified
Source0:        duskd-%{version}.tar.gz

BuildRequires:  swift-lang >= 6.0
BuildRequires:  make gcc gcc-c++ gettext lowdown
BuildRequires:  pkgconfig(dbus-1) pkgconfig(libsystemd) pkgconfig(xcb) pkgconfig(wayland-client)
BuildRequires:  pkgconfig(json-glib-1.0) pkgconfig(xcb-res) pkgconfig(xcb-screensaver)
BuildRequires:  pkgconfig(gtk+-3.0) pkgconfig(gtk4) pkgconfig(libadwaita-1) >= 1.2
BuildRequires:  pkgconfig(Qt5Gui) pkgconfig(Qt6Gui)
BuildRequires:  kwin-devel pkgconfig(Qt6Quick) pkgconfig(epoxy) pkgconfig(libdrm)
Recommends:     dconf tzdata xdg-desktop-portal
Suggests:       duskd-settings geoclue2

%description
A session daemon that combines the desktop's color scheme with an override
for each app and a schedule, and publishes the result on D-Bus. It makes
unmodified apps obey their override while they run.

%package settings
Summary:        Window for choosing light or dark, app by app
Requires:       duskd = %{version}-%{release}

%description settings
Sets duskd's overrides for the session and for each app, and its schedule.

%prep
%autosetup

%build
%set_build_flags
make

%install
%make_install PREFIX=%{_prefix} LIBDIR=%{_libdir}
cd %{buildroot}
find . ! -type d | cut -c2- | grep -E '/(duskd-settings|local\.duskd\.Settings\..*)$' >"$OLDPWD/settings.files"
find . ! -type d | cut -c2- | grep -vxFf "$OLDPWD/settings.files" >"$OLDPWD/duskd.files"
find . -type d -ipath '*/duskd*' | sed 's/^\./%%dir /' >>"$OLDPWD/duskd.files"

%files -f duskd.files
%doc README.md docs

%files settings -f settings.files
