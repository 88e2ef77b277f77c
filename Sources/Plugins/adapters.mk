# Builds the adapters whose toolkits' headers are installed, and KWin's effect if its headers are. The top Makefile runs this.
HERE := Sources/Plugins
OUT := .build/release/adapters
WORK := .build/adapters

CFLAGS ?= -O2
CXXFLAGS ?= -O2
FLAGS := -fPIC -fvisibility=hidden -fstack-protector-strong -Wall -Wextra $(if $(WERROR),-Werror) $(CPPFLAGS)
# An app may unload a plugin whose callbacks are still registered.
LINK := -shared -Wl,--as-needed,-z,defs,-z,nodelete,-z,relro,-z,now $(LDFLAGS)
COMMON := libsystemd xcb
headers = -I$(HERE)/shared $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $1 $(COMMON)))
libraries = $(shell pkg-config --libs $1 $(COMMON)) -lm
has = $(shell pkg-config --exists $1 $(COMMON) && echo yes)
moc5 = $(shell pkg-config --variable=host_bins Qt5Core)/moc
moc6 = $(shell pkg-config --variable=libexecdir Qt6Core)/moc
qt_flags = -std=c++17 -DQT_NO_DEBUG -DQT_NO_VERSION_TAGGING -isystem $(WORK)/qt$1 $(call headers,Qt$1Gui)
gtk3 := gtk+-3.0 wayland-client
gtk4 := gtk4 wayland-client
# It runs in every GTK 4, so it keeps to what the oldest has.
gtk_flags = -DGDK_DISABLE_DEPRECATION_WARNINGS $(call headers,$(gtk$1))

GTK3 := $(if $(call has,$(gtk3)),$(OUT)/libduskd-gtk3.so)
GTK4 := $(if $(call has,$(gtk4)),$(OUT)/4.0.0/immodules/libduskd-gtk4.so)
QT5 := $(if $(call has,Qt5Gui),$(OUT)/generic/libduskd-qt5.so)
QT6 := $(if $(call has,Qt6Gui),$(OUT)/generic/libduskd-qt6.so)
# It is found through QT_PLUGIN_PATH, as Qt's adapter is. KWin loads only one that was built for its own version.
KWIN_HEADERS ?= /usr/include/kwin
# A package's files keep their old times, so the version is what tells of an upgrade.
KWIN_WORK := $(WORK)/kwin-$(shell grep -s PLUGIN_VERSION_STRING $(KWIN_HEADERS)/config-kwin.h | tr -cd 0-9.)
kwin := Qt6DBus Qt6Quick Qt6Widgets epoxy xcb-res
kwin_flags = -std=c++23 $(patsubst %,-isystem %,$(KWIN_HEADERS) $(KWIN_WORK) $(wildcard $(KWIN_HEADERS)/../KF6/*)) \
	$(call headers,$(kwin) libdrm)
KWIN := $(if $(wildcard $(KWIN_HEADERS)/effect/offscreeneffect.h),$(if $(call has,$(kwin)),$(OUT)/kwin/effects/plugins/duskd-invert.so))
KWIN_SOURCES := $(wildcard $(HERE)/kwin-effect/*.cpp)
HEADERS := $(wildcard $(HERE)/*/*.h)
SHARED := $(patsubst %,$(WORK)/%.o,front-link picture title-bar-x11)
GTK_SOURCES := $(wildcard $(HERE)/gtk/*.c)
QT_SOURCES := $(wildcard $(HERE)/qt/*.cpp)
outcome = $(if $1,built,left out; it needs $2 and libsystemd-dev)

.PHONY: all kwin lint lint-kwin
.SECONDARY:

all: $(GTK3) $(GTK4) $(QT5) $(QT6) $(KWIN)
	@echo "Adapter for GTK 3: $(call outcome,$(GTK3),libgtk-3-dev)"
	@echo "Adapter for GTK 4: $(call outcome,$(GTK4),libgtk-4-dev)"
	@echo "Adapter for Qt 5: $(call outcome,$(QT5),qtbase5-dev)"
	@echo "Adapter for Qt 6: $(call outcome,$(QT6),qt6-base-dev)"
	@echo "Effect for KWin: $$([ -e "$(KWIN)" ] && echo built || echo 'left out; it needs the kwin-dev of KWin 6.3 to 6.7')"

kwin: $(KWIN)

$(WORK)/%.o: $(HERE)/shared/%.c $(HEADERS)
	@mkdir -p $(@D)
	@$(CC) $(FLAGS) $(CFLAGS) $(call headers) -c $< -o $@

$(OUT)/libduskd-gtk3.so: version := 3
$(OUT)/4.0.0/immodules/libduskd-gtk4.so: version := 4
$(GTK3) $(GTK4): $(GTK_SOURCES) $(HEADERS) $(SHARED)
	@mkdir -p $(@D)
	@$(CC) $(FLAGS) $(CFLAGS) $(call gtk_flags,$(version)) $(GTK_SOURCES) $(SHARED) -o $@ $(LINK) $(call libraries,$(gtk$(version)))

$(WORK)/qt%/qt-plugin.moc: $(HERE)/qt/qt-plugin.cpp $(HERE)/qt/qt-plugin.json
	@mkdir -p $(@D)
	@$(moc$*) -I$(HERE)/shared $(shell pkg-config --cflags-only-I Qt$*Gui) $< -o $@

$(OUT)/generic/libduskd-qt%.so: $(QT_SOURCES) $(HEADERS) $(SHARED) $(WORK)/qt%/qt-plugin.moc
	@mkdir -p $(@D)
	@$(CXX) $(FLAGS) $(CXXFLAGS) $(call qt_flags,$*) $(QT_SOURCES) $(SHARED) -o $@ $(LINK) $(call libraries,Qt$*Gui)

$(KWIN_WORK)/effect.moc: $(HERE)/kwin-effect/effect.cpp $(HERE)/kwin-effect/effect.json
	@mkdir -p $(@D)
	@$(moc6) $(patsubst %,-I%,$(filter /%,$(kwin_flags))) $< -o $@

$(KWIN_WORK)/invert.inc: $(HERE)/shared/invert.glsl
	@mkdir -p $(@D)
	@{ echo 'R"glsl('; cat $<; echo ')glsl"'; } >$@

# KWin promises no stable interface, and a change in that must not stop a user's build.
$(OUT)/kwin/effects/plugins/duskd-invert.so: $(KWIN_SOURCES) $(HEADERS) $(KWIN_WORK)/effect.moc $(KWIN_WORK)/invert.inc
	@mkdir -p $(@D)
	@rm -f $@
	@$(CXX) $(FLAGS) $(CXXFLAGS) $(kwin_flags) $(KWIN_SOURCES) -o $@ $(LINK) -lkwin -lKF6CoreAddons $(call libraries,$(kwin)) \
		$(if $(WERROR),,|| true)

lint-kwin: $(KWIN_WORK)/effect.moc $(KWIN_WORK)/invert.inc
	@clang-tidy --quiet $(KWIN_SOURCES) -- -fPIC $(kwin_flags)

lint: $(WORK)/qt6/qt-plugin.moc
	@clang-tidy --quiet $(HERE)/*/*.c -- $(call gtk_flags,3)
	@clang-tidy --quiet $(HERE)/gtk/gtk-*.c -- $(call gtk_flags,4)
	@clang-tidy --quiet $(QT_SOURCES) -- -fPIC $(call qt_flags,6)
