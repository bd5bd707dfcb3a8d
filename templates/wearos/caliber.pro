# pxjni.c finds these by name.
-keep class caliber.wear.PxHost { *; }
