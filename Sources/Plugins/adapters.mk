# Builds the adapters whose toolkits' headers are installed. The top Makefile runs this.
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
HEADERS := $(wildcard $(HERE)/*/*.h)
SHARED := $(patsubst %,$(WORK)/%.o,front-link picture title-bar-x11)
GTK_SOURCES := $(wildcard $(HERE)/gtk/*.c)
QT_SOURCES := $(wildcard $(HERE)/qt/*.cpp)
outcome = $(if $1,built,left out; it needs $2 and libsystemd-dev)

.PHONY: all lint
.SECONDARY:

all: $(GTK3) $(GTK4) $(QT5) $(QT6)
	@echo "Adapter for GTK 3: $(call outcome,$(GTK3),libgtk-3-dev)"
	@echo "Adapter for GTK 4: $(call outcome,$(GTK4),libgtk-4-dev)"
	@echo "Adapter for Qt 5: $(call outcome,$(QT5),qtbase5-dev)"
	@echo "Adapter for Qt 6: $(call outcome,$(QT6),qt6-base-dev)"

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

lint: $(WORK)/qt6/qt-plugin.moc
	@clang-tidy --quiet $(HERE)/*/*.c -- $(call gtk_flags,3)
	@clang-tidy --quiet $(HERE)/gtk/gtk-*.c -- $(call gtk_flags,4)
	@clang-tidy --quiet $(QT_SOURCES) -- -fPIC $(call qt_flags,6)
