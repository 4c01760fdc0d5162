# One use of each kind of syntax. Blank lines separate the seeds.
-basedirectory .
-injars 'in put.jar'(!META-INF/**;**.class):b.jar
-libraryjars <java.home>/jmods/java.base.jmod(!**.jar;!module-info.class)
-outjars "out.jar"
-include more.pro
@more.pro

-keep,allowobfuscation,includedescriptorclasses public !abstract @Main$Tag class Main$* extends Main$Base {
    <init>(...);
    private final % s?de;
    *** pick(java.lang.String);
    @** <methods>;
}

-if class Main$* { long *; }
-keepclassmembers class Main$<1> { *** <2>; <fields>; }
-keepclasseswithmembernames,allowshrinking enum !a.**,** { public static **[] values(); }

-assumenosideeffects class java.io.PrintStream { void println(...); }
-assumevalues class Main$Base { static int made return 1..5; }
-assumenosideeffects class Main$Square { int area() return 0x10; java.lang.String pick(***) return null; }

-keepattributes *Annotation*,Signature,!LocalVariable*,InnerClasses
-renamesourcefileattribute Source
-repackageclasses 'a.b'
-keeppackagenames !x.**
-adaptresourcefilecontents **.txt
-adaptclassstrings
-optimizations !code/simplification/arithmetic,!class/merging/*
-optimizationpasses 3
-target 17
-dontwarn a.**

-whyareyoukeeping interface * { *; }
-checkdiscard class Absent
-printconfiguration
-printseeds
-printusage usage.txt
-dontobfuscate
