# Entries wrapped by duskctl run this as: DUSKCTL run OPTIONS -- COMMAND
# Without duskctl, the command starts all the same.
[ -x "$1" ] && exec "$@"
while [ $# -gt 1 ] && [ "$1" != -- ]; do shift; done
shift
exec "$@"
