#include <xcb/res.h>
#include <xcb/screensaver.h>
