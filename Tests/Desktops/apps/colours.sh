#!/bin/bash
# Prints words in each colour that is meant for text on both sides, and stays.
printf '\e[?25lPlain words, \e[1mand bold ones as in a prompt\e[0m\n'
for colour in {31..37} {90..96}; do printf '\e[%smWords in colour %s\e[0m\n' "$colour" "$colour"; done
exec sleep 600
