PREFIX ?= /usr/local
RELEASE := $(CURDIR)/.build/release
# Name another folder to install binaries that are already built.
BINARIES ?= $(RELEASE)
TRANSLATIONS ?= $(CURDIR)/Sources/Packaging/Translations
VERSION := $(shell sed -n 's/.* duskVersion = "\(.*\)"/\1/p' Sources/DuskCore/Version.swift)
export PREFIX DESTDIR BINARIES TRANSLATIONS VERSION

PACKAGING := Sources/Packaging
NEED := @$(PACKAGING)/install-packages
# For development and CI. Another compiler has other warnings, which must not stop a user's build.
STRICT := $(if $(WERROR),-Xswiftc -warnings-as-errors --explicit-target-dependency-import-check error)
PACKAGERS := $(patsubst %,-Xcc %,$(CPPFLAGS) $(CFLAGS)) $(patsubst %,-Xswiftc -Xclang-linker -Xswiftc %,$(LDFLAGS))
# Nothing looks up our symbols, so the linker may drop what is unused and fold what is the same.
SMALL := -Xswiftc -Osize -Xswiftc -use-ld=lld -Xlinker --no-export-dynamic -Xlinker --icf=safe
# Packed, the relocations take 4 KiB in place of 434. glibc reads them from 2.36.
ifneq ($(shell getconf GNU_LIBC_VERSION | awk -F. '$$2 >= 36'),)
SMALL += -Xlinker -zpack-relative-relocs
endif
# The kernel maps code 64 KiB at a time, so what runs is kept apart from what does not.
HOT := $(PACKAGING)/hot-functions.txt
SMALL += -Xlinker "--symbol-ordering-file=$(CURDIR)/$(HOT)" -Xlinker --no-warn-symbol-ordering
# SwiftPM would hand clang's options to a packager's gcc. The adapters still get CC and CXX.
BUILD := env -u CC -u CXX swift build -c release --static-swift-stdlib $(SMALL) $(STRICT) $(PACKAGERS)
# Swift 6.0's libswiftObservation.so lacks a symbol, which only its fatal errors need.
LENIENT := -Xlinker --allow-shlib-undefined
# Unit tests read GSettings in their own process, which has the real home. Line by line, a log shows which test hangs.
TEST := GSETTINGS_BACKEND=memory DUSK_BINARIES="$(RELEASE)" stdbuf -oL swift test --disable-xctest $(LENIENT) $(STRICT)
BUILT := $(if $(subst $(RELEASE),,$(BINARIES)),,build)
SOURCES := Package.swift $(shell find Sources -name '*.swift' -o -name '*.ini' -o -path 'Sources/C/*' -type f)
ADAPTERS := $(MAKE) --no-print-directory -f Sources/Plugins/adapters.mk
PROGRAMS := $(addprefix .build/release/,duskd duskctl duskd-desktop)
TOOLS := .build/tools
FUZZ_RUNS ?= 30000

.PHONY: build everything run test test-browsers test-desktops test-package test-api test-long test-soak test-asan test-recipes \
	census census-inverted pictures fuzz bench bench-desktops hot-functions lint template deb dist rpm arch-package install uninstall install-user uninstall-user clean

build: .build/built
	@$(ADAPTERS)
	@if pkg-config --exists 'libadwaita-1 >= 1.2'; then $(MAKE) -s --no-print-directory .build/built-settings && \
		echo "The settings window: built"; else echo "The settings window: left out; it needs libadwaita-1-dev"; fi

# With the headers of every toolkit, so that nothing is left out.
everything:
	$(NEED) build toolkits $(if $(shell command -v kwin_wayland),kwin)
	@$(MAKE) --no-print-directory build

# A real file, so that `sudo make install` after `make` needs no Swift on root's path.
.build/built: Makefile $(SOURCES) $(PROGRAMS)
	$(NEED) build
	$(BUILD) --product duskd
	$(BUILD) --product duskctl
	$(BUILD) --product duskd-desktop
	@touch $@

.build/built-settings: Makefile $(SOURCES) .build/release/duskd-settings
	DUSK_SETTINGS=1 $(BUILD) --product duskd-settings
	@touch $@

# Missing, or linked again by a plain `swift build`, they count as changed.
$(PROGRAMS) .build/release/duskd-settings:

run: .build/built
	$(NEED) run
	@$(PACKAGING)/run "$(RELEASE)/duskd"

test: everything
	$(NEED) build run install test
	$(TEST)

test-browsers: build
	$(NEED) build run test browsers
	DUSK_BROWSERS=1 $(TEST) --no-parallel --filter '[bB]rowser'

# ONLY narrows it down, as in ONLY='-k sway'.
test-desktops: deb
	$(NEED) desktops
	Tests/Desktops/run $(ONLY)

# ONLY narrows it down, as in ONLY='plasma stock geany'.
census: deb
	$(NEED) desktops
	SUITE=census Tests/Rigs/make-desktop-root
	SUITE=census /usr/bin/python3 -B Tests/Desktops/census.py $(ONLY)

census-inverted: deb
	$(NEED) desktops
	for suite in census sid-census; do SUITE=$$suite Tests/Rigs/make-desktop-root || exit; done
	/usr/bin/python3 -B Tests/Desktops/census_inverted.py $(ONLY)

pictures: deb
	$(NEED) desktops
	SUITE=census Tests/Rigs/make-desktop-root
	SUITE=census /usr/bin/python3 -B Tests/Desktops/pictures.py $(ONLY)

test-package: deb dist
	$(NEED) run test lintian
	Tests/Scripts/package.sh .build/duskd*.deb

# The RPM with Debian unstable's Swift, and the PKGBUILD with Debian 13's.
test-recipes:
	$(NEED) desktops
	SUITE=sid Tests/Scripts/recipe.sh rpm
	SUITE=trixie Tests/Scripts/recipe.sh arch-package

# No public name of the library may be lost since the last release.
test-api:
	$(NEED) build
	swift package --scratch-path .build/api diagnose-api-breaking-changes 2bdd1a6 --products Dusk

# All that is too long for CI.
test-long: test-soak test-asan fuzz test-recipes test-api test-package
	DUSK_SEEDS=10000 $(TEST) --filter 'everyListenerEnds|everyWriteCanBeUndone'
	SHUFFLE=1 DUSK_SEQUENCES=10 $(MAKE) test-desktops
	$(NEED) machine
	SUITE=sid Tests/Desktops/run -k plasma -k sway -k _sid

test-soak: .build/release/bench
	"$(RELEASE)/bench" soak

# The sanitizer cannot work inside the unit's system call filter.
test-asan: everything
	$(NEED) build run install test
	rm -f .build/asan-report.*
	ASAN_OPTIONS="detect_leaks=0:verify_asan_link_order=0:log_path='$(CURDIR)/.build/asan-report'" \
		swift test --disable-xctest --sanitize=address --scratch-path .build/asan --skip '[uU]nderSystemd'
	@! grep -s '' .build/asan-report.*

# swiftc heeds only the last -sanitize, and SwiftPM passes one for each sanitizer.
fuzz:
	$(NEED) build test
	DUSK_FUZZ=1 swift build -c release --sanitize=fuzzer --sanitize=address -Xswiftc -sanitize=fuzzer,address $(STRICT) \
		--scratch-path .build/fuzz --product fuzz
	Tests/Fuzz/run "$(CURDIR)/.build/fuzz/release/fuzz" $(FUZZ_RUNS)

# ONLY narrows it down, as in ONLY='idle front'.
bench: .build/release/bench
	"$(RELEASE)/bench" $(ONLY)

.build/release/bench: everything
	$(NEED) run test bench
	$(BUILD) --product bench

bench-desktops: deb
	$(NEED) desktops
	Tests/Rigs/make-desktop-root
	/usr/bin/python3 -B Tests/Desktops/bench_login.py
	/usr/bin/python3 -B Tests/Desktops/bench_switch.py
	/usr/bin/python3 -B Tests/Desktops/bench_signal.py
	/usr/bin/python3 -B Tests/Desktops/bench_memory.py
	SUITE=wide Tests/Rigs/make-desktop-root
	/usr/bin/python3 -B Tests/Desktops/bench_inversion.py

hot-functions: deb
	$(NEED) desktops
	Tests/Rigs/make-desktop-root
	/usr/bin/python3 -B Tests/Desktops/hot_functions.py >$(HOT).new
	mv $(HOT).new $(HOT)
	rm .build/release/duskd

# The folders 1.* of Tests/Data hold what earlier releases wrote.
lint: $(TOOLS)/ready
	$(NEED) lint build toolkits
	@$(ADAPTERS) lint
	swift format lint --strict --recursive --parallel Package.swift Sources Tests docs
	find Sources Tests docs -name '*.[ch]' -o -name '*.cpp' | xargs clang-format --dry-run --Werror
	clang-tidy --quiet Sources/C/CLinux/*.c Tests/*/*.c docs/examples/*.c -- -ISources/C/CLinux/include \
		$$(pkg-config --cflags-only-I dbus-1 libadwaita-1 | sed 's/-I/-isystem /g')
	grep -rlZE --exclude-dir='1.*' '^(#!/bin/(ba)?sh|# shellcheck shell)' .ci Sources Tests docs | xargs -0 shellcheck
	NODE_PATH=/usr/share/nodejs eslint --format unix Sources/Plugins
	tsc --noEmit --strict --checkJs --target es2019 --lib es2019 --typeRoots /none $$(find Sources/Plugins -name '*.[jt]s')
	$(TOOLS)/bin/ruff check --no-cache Tests docs
	$(TOOLS)/bin/mypy --strict --ignore-missing-imports --cache-dir $(TOOLS)/cache docs/examples

$(TOOLS)/ready:
	$(NEED) tools
	/usr/bin/python3 -m venv $(TOOLS)
	$(TOOLS)/bin/pip install --quiet ruff==0.12.12 mypy==1.17.1
	@touch $@

deb: $(if $(BUILT),everything)
	$(NEED) install deb
	@$(PACKAGING)/deb

dist: $(if $(BUILT),everything)
	$(NEED) install
	@$(PACKAGING)/dist

# OPTIONS go to rpmbuild or makepkg.
rpm:
	@$(PACKAGING)/from-recipe rpm $(OPTIONS)

arch-package:
	@$(PACKAGING)/from-recipe arch $(OPTIONS)

template:
	$(NEED) install
	Sources/Packaging/Translations/template >Sources/Packaging/Translations/duskd.pot

install: $(BUILT)
	$(NEED) install
	@$(PACKAGING)/install add

install-user: $(BUILT)
	@$(PACKAGING)/install add user

uninstall:
	@$(PACKAGING)/install remove

uninstall-user:
	@$(PACKAGING)/install remove user

clean:
	rm -rf .build
