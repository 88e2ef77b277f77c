#!/bin/sh
# Prints a theme name now, and again at each change.
duskctl watch --app org.example.Editor | while read -r scheme; do
  case $scheme in
  dark) echo "theme: Dracula" ;;
  light) echo "theme: GitHub" ;;
  esac
done
