# Builds the adapters whose toolkits' headers are installed. The top Makefile runs this.
HERE := Sources/Adapters
OUT := .build/release/adapters
WORK := .build/adapters

FLAGS := -O2 -fPIC -fvisibility=hidden -fstack-protector-strong -Wall -Wextra -Werror
# An app may unload a plugin whose callbacks are still registered.
LINK := -shared -Wl,--as-needed,-z,defs,-z,nodelete,-z,relro,-z,now
headers = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $1))
libraries = $(shell pkg-config --libs $1 libsystemd)
has = $(shell pkg-config --exists $1 libsystemd && echo yes)
moc5 = $(shell pkg-config --variable=host_bins Qt5Core)/moc
moc6 = $(shell pkg-config --variable=libexecdir Qt6Core)/moc
qt_flags = -std=c++17 -DQT_NO_DEBUG -DQT_NO_VERSION_TAGGING -isystem $(WORK)/qt$1 $(call headers,Qt$1Gui)

GTK := $(if $(call has,gtk+-3.0),$(OUT)/libduskd-gtk3.so)
QT5 := $(if $(call has,Qt5Gui),$(OUT)/generic/libduskd-qt5.so)
QT6 := $(if $(call has,Qt6Gui),$(OUT)/generic/libduskd-qt6.so)
QT_SOURCES := $(HERE)/qt-plugin.cpp $(HERE)/qt-colors.cpp

.PHONY: all lint
.SECONDARY:

all: $(GTK) $(QT5) $(QT6)
	@echo "Adapter for GTK 3: $(if $(GTK),built,left out; it needs libgtk-3-dev and libsystemd-dev)"
	@echo "Adapter for Qt 5: $(if $(QT5),built,left out; it needs qtbase5-dev and libsystemd-dev)"
	@echo "Adapter for Qt 6: $(if $(QT6),built,left out; it needs qt6-base-dev and libsystemd-dev)"

$(WORK)/front-link.o: $(HERE)/front-link.c $(HERE)/front-link.h
	@mkdir -p $(@D)
	@$(CC) $(FLAGS) $(call headers,libsystemd) -c $< -o $@

$(OUT)/libduskd-gtk3.so: $(HERE)/gtk3-module.c $(WORK)/front-link.o
	@mkdir -p $(@D)
	@$(CC) $(FLAGS) $(call headers,gtk+-3.0) $^ -o $@ $(LINK) $(call libraries,gtk+-3.0)

$(WORK)/qt%/qt-plugin.moc: $(HERE)/qt-plugin.cpp $(HERE)/qt-plugin.json
	@mkdir -p $(@D)
	@$(moc$*) $(shell pkg-config --cflags-only-I Qt$*Gui) $< -o $@

$(OUT)/generic/libduskd-qt%.so: $(QT_SOURCES) $(HERE)/qt-colors.h $(WORK)/front-link.o $(WORK)/qt%/qt-plugin.moc
	@mkdir -p $(@D)
	@$(CXX) $(FLAGS) $(call qt_flags,$*) $(QT_SOURCES) $(WORK)/front-link.o -o $@ $(LINK) $(call libraries,Qt$*Gui)

lint: $(WORK)/qt6/qt-plugin.moc
	@clang-tidy --quiet $(HERE)/*.c -- $(call headers,gtk+-3.0 libsystemd)
	@clang-tidy --quiet $(QT_SOURCES) -- -fPIC $(call qt_flags,6)
