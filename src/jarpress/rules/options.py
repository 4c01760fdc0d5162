"""Every option and what we do with it. The parser, `render` and docs/rules.md all follow this table."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from jarpress.rules.config import AssumptionKind, KeepKind, RestrictionKind


class Syntax(Enum):
    """What follows an option's name."""

    NOTHING = auto()
    WORD = auto()
    OPTIONAL_WORD = auto()
    NUMBER = auto()
    RELEASE = auto()
    PACKAGE = auto()
    FILE = auto()
    DESTINATION = auto()
    CLASS_PATH = auto()
    FILE_FILTER = auto()
    CLASS_FILTER = auto()
    PACKAGE_FILTER = auto()
    NAME_FILTER = auto()
    SPEC = auto()
    SPEC_WITH_VALUES = auto()
    LEVEL_AND_SPEC = auto()
    KEEP = auto()
    CONDITION = auto()


class Treatment(Enum):
    """What jarpress does when it is given an option."""

    HONOUR = auto()
    IGNORE = auto()
    WARN = auto()
    REFUSE = auto()


class InLibrary(Enum):
    """What becomes of an honoured option in the rules that a library ships."""

    APPLY = auto()
    FORBID = auto()
    SKIP = auto()  # it only serves the library's own authors


@dataclass(frozen=True)
class Option:
    """A row of the table of options. `summary` says what an honoured option does, or why another is not honoured.

    The argument is stored in the `attribute` of `Configuration`; an option without argument stores its `setting`.
    `modifiers` are those that a keep option implies. A filter that `continues` extends that of earlier uses,
    so that their exclusions hold.
    """

    name: str
    syntax: Syntax
    summary: str
    attribute: str = ""
    treatment: Treatment = Treatment.HONOUR
    in_library: InLibrary = InLibrary.FORBID
    setting: bool = True
    kind: KeepKind | AssumptionKind | RestrictionKind | None = None
    modifiers: tuple[str, ...] = ()
    continues: bool = False
    aliases: tuple[str, ...] = ()


# The attribute of `KeepRule` that each modifier sets, and its meaning. Ignoring a permission is always safe.
KEEP_MODIFIERS: Final = {
    "allowshrinking": ("allow_shrinking", "The items may be removed if unused."),
    "allowoptimization": ("allow_optimization", "The items may be optimized, if they may also be removed and renamed."),
    "allowobfuscation": ("allow_obfuscation", "The items may be renamed."),
    "allowaccessmodification": ("allow_access_modification", "The items may be made more visible."),
    "allowrepackage": ("allow_repackage", "The classes may move to another package."),
    "allowannotationremoval": ("allow_annotation_removal", "The items may lose their annotations."),
    "allowpermittedsubclassesremoval": ("", "Ignored."),
    "allowcodereplacement": ("", "Ignored."),
    "includedescriptorclasses": ("include_descriptor_classes", "The types of the members are kept too."),
    "includecode": ("include_code", "The code of the methods stays as it is."),
}


def _shared(name: str, syntax: Syntax, summary: str, attribute: str) -> Option:
    return Option(name, syntax, summary, attribute, in_library=InLibrary.APPLY)


def _keep(name: str, kind: KeepKind, summary: str, *modifiers: str) -> Option:
    return Option(name, Syntax.KEEP, summary, "keep_rules", in_library=InLibrary.APPLY, kind=kind, modifiers=modifiers)


def _assume(name: str, kind: AssumptionKind, summary: str) -> Option:
    return Option(name, Syntax.SPEC_WITH_VALUES, summary, "assumptions", in_library=InLibrary.APPLY, kind=kind)


def _restrict(name: str, kind: RestrictionKind, summary: str) -> Option:
    return Option(name, Syntax.SPEC, summary, "restrictions", in_library=InLibrary.APPLY, kind=kind)


def _switch_off(name: str, summary: str, attribute: str) -> Option:
    return Option(name, Syntax.NOTHING, summary, attribute, setting=False)


def _ignore(names: str, syntax: Syntax, reason: str) -> list[Option]:
    return [Option(name, syntax, reason, treatment=Treatment.IGNORE) for name in names.split()]


def _warn(name: str, syntax: Syntax, reason: str) -> Option:
    return Option(name, syntax, reason, treatment=Treatment.WARN)


def _refuse(names: str, reason: str) -> list[Option]:
    return [Option(name, Syntax.NOTHING, reason, treatment=Treatment.REFUSE) for name in names.split()]


_FILES: Final = [
    Option("-include", Syntax.FILE, "Reads more options from a file. `@file` is short for it."),
    Option("-basedirectory", Syntax.FILE, "Sets the folder from which later names in this file start."),
    Option("-injars", Syntax.CLASS_PATH, "The jars and class folders to process.", "inputs", aliases=("-injar",)),
    Option("-outjars", Syntax.CLASS_PATH, "Where the inputs before it are written.", "outputs", aliases=("-outjar",)),
    Option(
        "-libraryjars",
        Syntax.CLASS_PATH,
        "Jars, jmods, folders or a JDK home that the program uses but does not contain.",
        "libraries",
        aliases=("-libraryjar",),
    ),
    _shared("-keepdirectories", Syntax.FILE_FILTER, "Keeps these folder entries in the jar.", "keep_directories"),
    Option("-dontcompress", Syntax.FILE_FILTER, "Stores these entries uncompressed.", "dont_compress"),
    Option(
        "-target",
        Syntax.RELEASE,
        "Class versions never change: refused if a class is newer, and otherwise ignored with a warning.",
        "target",
    ),
]

_KEEPING: Final = [
    _keep("-keep", KeepKind.KEEP, "Keeps the classes and the members."),
    _keep("-keepclassmembers", KeepKind.KEEP_CLASS_MEMBERS, "Keeps the members, if their class is kept."),
    _keep("-keepclasseswithmembers", KeepKind.KEEP_CLASSES_WITH_MEMBERS, "`-keep`, for classes with all the members."),
    _keep("-keepnames", KeepKind.KEEP, "`-keep,allowshrinking`.", "allowshrinking"),
    _keep(
        "-keepclassmembernames", KeepKind.KEEP_CLASS_MEMBERS, "`-keepclassmembers,allowshrinking`.", "allowshrinking"
    ),
    _keep(
        "-keepclasseswithmembernames",
        KeepKind.KEEP_CLASSES_WITH_MEMBERS,
        "`-keepclasseswithmembers,allowshrinking`.",
        "allowshrinking",
    ),
    _keep(
        "-keepcode",
        KeepKind.KEEP_CLASS_MEMBERS,
        "Leaves the code of the methods as it is, without keeping them.",
        *("allowshrinking", "allowoptimization", "allowobfuscation", "includecode"),
    ),
    _shared("-if", Syntax.CONDITION, "Applies the keep option after it for each match that is in use.", "keep_rules"),
    Option("-fullmode", Syntax.NOTHING, "Follows R8's full mode: keeps only what rules name. Our own.", "full_mode"),
]

_PHASES: Final = [
    _switch_off("-dontshrink", "Removes nothing.", "shrink"),
    _switch_off("-dontoptimize", "Optimizes nothing.", "optimize"),
    _switch_off("-dontobfuscate", "Renames nothing.", "obfuscate"),
    Option("-allowaccessmodification", Syntax.NOTHING, "Lets access be widened.", "allow_access_modification"),
    Option(
        "-shrinkunusedprotofields",
        Syntax.NOTHING,
        "Lets unused fields of protobuf-lite messages be removed.",
        "shrink_unused_proto_fields",
    ),
    Option(
        "-optimizations",
        Syntax.NAME_FILTER,
        "Switches off the passes nearest to the ProGuard optimizations that it excludes.",
        "optimizations",
        continues=True,
    ),
]

_ASSUMPTIONS: Final = [
    _assume("-assumenosideeffects", AssumptionKind.NO_SIDE_EFFECTS, "Calls whose result is unused may be removed."),
    _assume("-assumevalues", AssumptionKind.VALUES, "The members always have these values."),
    _assume("-assumemayhavesideeffects", AssumptionKind.MAY_HAVE_SIDE_EFFECTS, "Calls are never removed."),
    _restrict("-neverinline", RestrictionKind.INLINE, "The methods are not inlined."),
    _restrict("-neversinglecallerinline", RestrictionKind.INLINE, "As `-neverinline`."),
    _restrict("-neverclassinline", RestrictionKind.INLINE_CLASS, "Instances are not replaced by their fields."),
    _restrict("-neverpropagatevalue", RestrictionKind.PROPAGATE_VALUE, "The members' values are not propagated."),
    _restrict("-noredundantfieldloadelimination", RestrictionKind.PROPAGATE_VALUE, "As `-neverpropagatevalue`."),
    _restrict("-nevermerge", RestrictionKind.MERGE, "The classes are not merged."),
    _restrict("-noverticalclassmerging", RestrictionKind.MERGE_VERTICALLY, "No merging into a subclass."),
    _restrict("-nounusedinterfaceremoval", RestrictionKind.MERGE_VERTICALLY, "As `-noverticalclassmerging`."),
    _restrict("-nohorizontalclassmerging", RestrictionKind.MERGE_HORIZONTALLY, "No merging with a sibling."),
    _restrict("-noaccessmodification", RestrictionKind.CHANGE_ACCESS, "Access stays as it is."),
    *(
        _restrict(name, RestrictionKind.CHANGE_SIGNATURE, "The members' signatures stay as they are.")
        for name in (
            "-keepconstantarguments",
            "-keepunusedarguments",
            "-keepunusedreturnvalue",
            "-nomethodstaticizing",
            "-noparameterreordering",
            "-noparametertypestrengthening",
            "-noreturntypestrengthening",
            "-nofieldtypestrengthening",
        )
    ),
]

_NAMING: Final = [
    Option(
        "-applymapping", Syntax.FILE, "Reuses the names of an earlier mapping, also for libraries.", "apply_mapping"
    ),
    Option("-obfuscationdictionary", Syntax.FILE, "Words to name members with.", "member_dictionary"),
    Option("-classobfuscationdictionary", Syntax.FILE, "Words to name classes with.", "class_dictionary"),
    Option("-packageobfuscationdictionary", Syntax.FILE, "Words to name packages with.", "package_dictionary"),
    _shared("-keeppackagenames", Syntax.PACKAGE_FILTER, "These packages keep their names.", "keep_package_names"),
    _switch_off("-dontrepackage", "Classes stay in their packages.", "repackage"),
    Option(
        "-flattenpackagehierarchy",
        Syntax.PACKAGE,
        "Moves renamed packages under this one.",
        "flatten_package_hierarchy",
    ),
    Option(
        "-repackageclasses",
        Syntax.PACKAGE,
        "Moves renamed classes into this package.",
        "repackage_classes",
        aliases=("-defaultpackage",),
    ),
    _shared(
        "-keepattributes",
        Syntax.NAME_FILTER,
        "Keeps these attributes. Renamed methods and static fields may lose `Signature` and `Exceptions`.",
        "keep_attributes",
    ),
    _shared("-keepparameternames", Syntax.NOTHING, "Kept methods keep their parameter names.", "keep_parameter_names"),
    _shared(
        "-keepkotlinmetadata",
        Syntax.NOTHING,
        "Keeps `kotlin.Metadata`, and so the names and signatures that it mentions.",
        "keep_kotlin_metadata",
    ),
    Option("-renamesourcefileattribute", Syntax.OPTIONAL_WORD, "The source file of every class.", "rename_source_file"),
    Option(
        "-adaptclassstrings",
        Syntax.CLASS_FILTER,
        "In these classes, a string that names a class keeps it, with its constructor without parameters, and follows "
        "its renaming.",
        "adapt_class_strings",
        continues=True,
    ),
    Option(
        "-adaptresourcefilecontents",
        Syntax.FILE_FILTER,
        "Class names inside these resources, which may include the manifest, follow the renaming.",
        "adapt_resource_file_contents",
        continues=True,
    ),
    _shared(
        "-identifiernamestring",
        Syntax.SPEC,
        "Strings given to these members name classes or members, which keep those names.",
        "identifier_name_strings",
    ),
]

_REPORTS: Final = [
    Option("-printmapping", Syntax.DESTINATION, "Writes the old and new names.", "print_mapping"),
    Option("-printseeds", Syntax.DESTINATION, "Lists what the keep options match.", "print_seeds"),
    Option("-printusage", Syntax.DESTINATION, "Lists what was removed.", "print_usage"),
    Option("-printconfiguration", Syntax.DESTINATION, "Writes all options as one file.", "print_configuration"),
    Option("-whyareyoukeeping", Syntax.SPEC, "Prints why the items are kept.", "why_kept", in_library=InLibrary.SKIP),
    Option("-checkdiscard", Syntax.SPEC, "Fails if the items remain.", "check_discard", in_library=InLibrary.SKIP),
    _shared("-dontwarn", Syntax.CLASS_FILTER, "No warnings about these classes.", "dont_warn"),
    _shared("-dontnote", Syntax.CLASS_FILTER, "No notes about these classes.", "dont_note"),
]

_PERMISSION: Final = "A permission or hint that jarpress does not use."
_LEGACY: Final = "R8 ignores it too."
_ANDROID: Final = "It is for Android."

_IGNORED: Final = [
    *_ignore("-optimizationpasses", Syntax.NUMBER, "jarpress decides when to stop."),
    *_ignore("-optimizeaggressively -mergeinterfacesaggressively", Syntax.NOTHING, _PERMISSION),
    *_ignore("-overloadaggressively", Syntax.NOTHING, "Members always may differ in type alone."),
    *_ignore("-dontusemixedcaseclassnames", Syntax.NOTHING, "New class names are always in lower case."),
    *_ignore("-adaptresourcefilenames", Syntax.FILE_FILTER, "A class that a resource is named after keeps its name."),
    *_ignore("-ignorewarnings -ignorewarning", Syntax.NOTHING, "Only `--strict` makes a warning stop a run."),
    *_ignore("-verbose", Syntax.NOTHING, "`optimize --log` tells more."),
    *_ignore("-forceprocessing", Syntax.NOTHING, "The output is always rebuilt."),
    *_ignore("-dontpreverify", Syntax.NOTHING, "Stack map frames are always written."),
    *_ignore(
        "-skipnonpubliclibraryclasses -dontskipnonpubliclibraryclasses -dontskipnonpubliclibraryclassmembers",
        Syntax.NOTHING,
        "Library classes are read when needed.",
    ),
    *_ignore(
        "-assumenoexternalsideeffects -assumenoescapingparameters -assumenoexternalreturnvalues "
        "-alwaysinline -alwaysclassinline -convertchecknotnull",
        Syntax.SPEC_WITH_VALUES,
        _PERMISSION,
    ),
    *_ignore("-dontprocesskotlinmetadata", Syntax.NOTHING, "Kotlin metadata is not rewritten."),
    *_ignore("-processkotlinnullchecks", Syntax.OPTIONAL_WORD, _PERMISSION),
    *_ignore("-android", Syntax.NOTHING, _ANDROID),
    *_ignore("-maximumremovedandroidloglevel", Syntax.LEVEL_AND_SPEC, _ANDROID),
    *_ignore(
        "-adaptkotlinmetadata -allowruntypeandignoreoptimizationpasses -convert_proto_enum_to_string "
        "-dontshrinkduringoptimization -experimentalshrinkunusedprotofields "
        "-filterlibraryjarswithorginalprogramjars -invokebasemethod",
        Syntax.NOTHING,
        _LEGACY,
    ),
    *_ignore("-protomapping -maximuminlinedcodelength", Syntax.WORD, _LEGACY),
    *_ignore("-runtype -laststageoutput", Syntax.OPTIONAL_WORD, _LEGACY),
    *_ignore("-isclassnamestring -whyarenotsimple", Syntax.SPEC_WITH_VALUES, _LEGACY),
]

_WARNED: Final = [
    _warn("-dump", Syntax.DESTINATION, "Run `javap -v` on the output instead."),
    _warn("-useuniqueclassmembernames", Syntax.NOTHING, "Members are named without regard to unrelated classes."),
    _warn("-whyareyounotinlining", Syntax.SPEC, "There is no such report."),
    _warn("-whyareyounotobfuscating", Syntax.SPEC, "There is no such report."),
]

_REFUSED: Final = [
    *_refuse("-microedition", "Frames for Java ME are not written."),
    *_refuse("-addconfigurationdebugging", "The output is not instrumented."),
    *_refuse("-resourcejars", "Give resources with -injars."),
    *_refuse("-zipalign", "Run zipalign on the output."),
    *_refuse("-keystore -keystorepassword -keyalias -keypassword", "Sign the output with jarsigner."),
    *_refuse("-checkenumunboxed -checkenumstringsdiscarded", "The check is not made, so it must not seem to pass."),
]

SECTIONS: Final = {
    "Input and output": _FILES,
    "Keeping": _KEEPING,
    "Phases": _PHASES,
    "Assumptions and restrictions": _ASSUMPTIONS,
    "Naming": _NAMING,
    "Reports": _REPORTS,
    "Ignored silently": _IGNORED,
    "Ignored with a warning": _WARNED,
    "Refused": _REFUSED,
}
OPTIONS: Final = [option for section in SECTIONS.values() for option in section]
OPTIONS_BY_NAME: Final = {name: option for option in OPTIONS for name in (option.name, *option.aliases)}
