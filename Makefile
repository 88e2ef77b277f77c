PREFIX ?= /usr/local
RELEASE := $(CURDIR)/.build/release
# Name another folder to install binaries that are already built.
BINARIES ?= $(RELEASE)
export PREFIX DESTDIR BINARIES

PACKAGING := Sources/Packaging
SWIFT_FLAGS := -Xswiftc -warnings-as-errors
BUILT := $(if $(filter $(RELEASE),$(BINARIES)),$(RELEASE)/duskd)
SOURCES := Package.swift $(shell find Sources -name '*.swift' -o -name '*.[ch]')

.PHONY: build run test lint install uninstall install-user uninstall-user clean

build: $(RELEASE)/duskd

# A real target, so that `sudo make install` after `make` needs no Swift on root's path.
$(RELEASE)/duskd: $(SOURCES)
	@$(PACKAGING)/install-packages build
	swift build -c release --static-swift-stdlib $(SWIFT_FLAGS) --product duskctl
	swift build -c release --static-swift-stdlib $(SWIFT_FLAGS) --product duskd
	@touch $@

run: build
	@$(PACKAGING)/install-packages run
	@$(PACKAGING)/run "$(RELEASE)/duskd"

test: build
	@$(PACKAGING)/install-packages build run test
	DUSK_BINARIES="$(RELEASE)" swift test --disable-xctest $(SWIFT_FLAGS)

lint:
	@$(PACKAGING)/install-packages lint
	swift format lint --strict --recursive --parallel Package.swift Sources Tests docs
	grep -rlE '^(#!/bin/(ba)?sh|# shellcheck shell)' .ci Sources Tests docs | xargs shellcheck

install: $(BUILT)
	@$(PACKAGING)/install add

uninstall:
	@$(PACKAGING)/install remove

install-user: $(BUILT)
	@$(PACKAGING)/install add user

uninstall-user:
	@$(PACKAGING)/install remove user

clean:
	rm -rf .build
