#!/bin/bash
# Shows the sample of colours beside nano, in tmux. ~/colours may set colours first, as pywal's file does.
cat ~/colours 2>/dev/null
exec tmux -L "$$" new 'bash /io/colours.sh' \; set destroy-unattached on \; set status-right 'The bar' \; \
  set automatic-rename off \; split-window -dh 'nano -v /etc/os-release'
