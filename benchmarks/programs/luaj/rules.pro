# A library makes each of its functions as a new instance of its own class.
-keepclassmembers class * extends org.luaj.vm2.lib.LibFunction { <init>(); }
-keep class org.luaj.vm2.lib.Bit32Lib$*, org.luaj.vm2.lib.jse.LuajavaLib { <init>(); }
