"""What each method of the JDK does with classes, members, names and its caller.

The value-flow analysis takes its models from here, and the tracing agent the calls that it watches. A method that has
no row may keep what it is given and hand it back later, and may instantiate a `Class` or use a member that it gets.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Final

from jarpress.model.definitions import MethodDef
from jarpress.model.descriptors import OBJECT


class Effect(Enum):
    """The *subject* is the operand that the call is about."""

    NONE = auto()  # tells nothing that an optimization changes, and keeps nothing
    SAME = auto()  # returns its subject, or a part or a view of it
    UNION = auto()  # returns a type made of all its operands
    SHOW = auto()  # turns its operands into text
    MESSAGE = auto()  # turns its subject into the message of an exception
    READ_MESSAGE = auto()  # of an exception
    HASH = auto()  # its subject, which for a member depends on the name of its class
    COPY_ELEMENTS = auto()  # from its subject into the operand `other`, and returns either
    SET_ELEMENT = auto()  # of its subject to its last operand
    GET_ELEMENT = auto()
    GET_CLASS = auto()
    CALLER_LOOKUP = auto()
    LOAD = auto()  # a class by name
    NAME = auto()
    PACKAGE = auto()
    PACKAGE_NAME = auto()
    PACKAGE_ATTRIBUTE = auto()  # from the manifest
    HEADER = auto()  # modifiers and attributes of the class itself
    SUPERTYPES = auto()
    GENERIC_SUPERTYPES = auto()
    ENCLOSING_CLASS = auto()
    ENCLOSING_METHOD = auto()
    NEST = auto()
    MEMBER_CLASSES = auto()
    PERMITTED_SUBCLASSES = auto()
    RECORD_COMPONENTS = auto()
    ENUM_CONSTANTS = auto()
    INITIALIZE = auto()
    SUBTYPE_TEST = auto()  # of the operand `other` against the subject
    CAST = auto()  # of the operand `other` to the subject
    NEW_ARRAY = auto()
    FIELD = auto()  # looks one up by name, or lists them
    METHOD = auto()
    CONSTRUCTOR = auto()
    NEW_INSTANCE = auto()  # with the constructor that has no parameters
    ALLOCATE = auto()  # with no constructor
    PROXY = auto()
    BEAN = auto()  # finds and uses the public members of a class, and the classes named after it
    BEAN_OBJECT = auto()  # the same for the class of an object, and of all that its properties hold
    ANNOTATION = auto()  # of one type
    ANNOTATIONS = auto()
    ANNOTATION_TYPE = auto()
    ANNOTATION_DEFAULT = auto()
    MEMBER_NAME = auto()
    DECLARING_CLASS = auto()
    RESULT_TYPE = auto()
    PARAMETER_TYPES = auto()
    EXCEPTION_TYPES = auto()
    ACCESSOR = auto()
    INVOKE = auto()
    CONSTRUCT = auto()
    READ = auto()
    WRITE = auto()
    HANDLE = auto()  # makes a handle of a member, whose uses are not followed
    HANDLE_MEMBER = auto()  # returns the member of a handle
    HANDLE_TYPE = auto()  # returns the classes in the signature of a handle's member
    RESOURCE = auto()  # relative to a class
    LOADER_RESOURCE = auto()
    BUNDLE = auto()
    SERVICE = auto()
    PLUGIN = auto()  # takes a setting that may have the names of classes which the JDK will instantiate
    DEFINE = auto()  # a class from bytes
    CLASS_PATH = auto()  # makes a class loader for more jars
    ANY_CLASS = auto()  # returns classes that the caller need not know, such as those on the stack
    STACK = auto()  # returns the frames of a stack
    FRAME_CLASS = auto()
    FRAME_METHOD = auto()
    FRAME_FILE = auto()
    FRAME_LINE = auto()
    FRAME_TEXT = auto()
    SEARCH_TEXT = auto()  # which may be that of a stack trace
    LOG = auto()  # records its caller's class and method


@dataclass(frozen=True)
class Row:
    """`subject`, `name` and `other` count operands from the receiver, or are -1. A lookup with no name lists all.

    Only a descriptor that starts with `overload` counts. A lookup that `is_handle` returns a handle, whose uses are
    not followed. One that `is_generic` reads a generic signature. With `of_type`, the subject is any instance of that
    type. A call that has a second effect gives it as `also`.
    """

    effect: Effect
    subject: int = 0
    name: int = -1
    other: int = -1
    inherited: bool = True
    only_public: bool = False
    is_handle: bool = False
    is_generic: bool = False
    overload: str = "("
    of_type: str = ""
    also: "Row | None" = None


def _rows(owners: str, methods: dict[str, Row]) -> dict[str, Row]:
    """Both the owners and the keys are lists of names."""
    return {
        f"{owner}.{name}": row for owner in owners.split() for names, row in methods.items() for name in names.split()
    }


_NONE: Final = Row(Effect.NONE)
_SAME: Final = Row(Effect.SAME)
_SHOW: Final = Row(Effect.SHOW)
_READ_MESSAGE: Final = Row(Effect.READ_MESSAGE)
_TEXT_FIRST: Final = "(Ljava/lang/String;"
_REFLECT: Final = "java/lang/reflect/"
_ATOMIC: Final = "java/util/concurrent/atomic/Atomic"

_ANNOTATED: Final = {
    "getAnnotation getDeclaredAnnotation isAnnotationPresent": Row(Effect.ANNOTATION),
    "getAnnotations getDeclaredAnnotations getAnnotationsByType getDeclaredAnnotationsByType": Row(Effect.ANNOTATIONS),
}
_RESOURCES: Final = "getResource getResources getResourceAsStream resources"
_CLASS_ROWS: Final = {
    **_ANNOTATED,
    "forName": Row(Effect.LOAD, name=0),
    "getName getSimpleName getCanonicalName getTypeName toString toGenericString descriptorString describeConstable "
    "desiredAssertionStatus": Row(Effect.NAME),
    "getPackage": Row(Effect.PACKAGE),
    "getPackageName": Row(Effect.PACKAGE_NAME),
    "isArray isPrimitive isInterface isAnnotation isHidden getClassLoader getModule getProtectionDomain getSigners "
    "forPrimitiveName": _NONE,
    "getModifiers accessFlags isEnum isRecord isSealed isSynthetic isAnonymousClass isLocalClass isMemberClass": Row(
        Effect.HEADER
    ),
    "getComponentType componentType arrayType": _SAME,
    "getSuperclass getInterfaces": Row(Effect.SUPERTYPES),
    "getGenericSuperclass getGenericInterfaces getAnnotatedSuperclass getAnnotatedInterfaces getTypeParameters": Row(
        Effect.GENERIC_SUPERTYPES
    ),
    "getEnclosingClass getDeclaringClass": Row(Effect.ENCLOSING_CLASS),
    "getEnclosingMethod getEnclosingConstructor": Row(Effect.ENCLOSING_METHOD),
    "getNestHost getNestMembers isNestmateOf": Row(Effect.NEST),
    "getClasses getDeclaredClasses": Row(Effect.MEMBER_CLASSES),
    "getPermittedSubclasses": Row(Effect.PERMITTED_SUBCLASSES),
    "getRecordComponents": Row(Effect.RECORD_COMPONENTS),
    "getEnumConstants": Row(Effect.ENUM_CONSTANTS),
    "isInstance isAssignableFrom": Row(Effect.SUBTYPE_TEST, other=1),
    "cast": Row(Effect.CAST, other=1),
    "asSubclass": Row(Effect.CAST, 1, other=0),
    "getField": Row(Effect.FIELD, name=1, only_public=True),
    "getFields": Row(Effect.FIELD, only_public=True),
    "getDeclaredField": Row(Effect.FIELD, name=1, inherited=False),
    "getDeclaredFields": Row(Effect.FIELD, inherited=False),
    "getMethod": Row(Effect.METHOD, name=1, only_public=True),
    "getMethods": Row(Effect.METHOD, only_public=True),
    "getDeclaredMethod": Row(Effect.METHOD, name=1, inherited=False),
    "getDeclaredMethods": Row(Effect.METHOD, inherited=False),
    "getConstructor getConstructors": Row(Effect.CONSTRUCTOR, inherited=False, only_public=True),
    "getDeclaredConstructor getDeclaredConstructors": Row(Effect.CONSTRUCTOR, inherited=False),
    "newInstance": Row(Effect.NEW_INSTANCE),
    "getResource getResourceAsStream": Row(Effect.RESOURCE, name=1),
}
# The attributes of the manifest that each method of `Package` reads.
PACKAGE_ATTRIBUTES: Final = {
    **{
        f"get{kind}{part}": [f"{kind}-{part}"]
        for kind in ("Implementation", "Specification")
        for part in ("Title", "Vendor", "Version")
    },
    "isCompatibleWith": ["Specification-Version"],
    "isSealed": ["Sealed"],
    "toString": ["Specification-Title", "Specification-Version"],
}
_PACKAGE_ROWS: Final = {
    **_ANNOTATED,
    " ".join(PACKAGE_ATTRIBUTES): Row(Effect.PACKAGE_ATTRIBUTE),
    "getName toString": Row(Effect.PACKAGE_NAME),
    "getPackage getPackages": Row(Effect.ANY_CLASS),
    "hashCode": _NONE,
}
_LOADER_ROWS: Final = {
    "loadClass findClass findLoadedClass findSystemClass": Row(Effect.LOAD, name=1),
    f"{_RESOURCES} findResource findResources": Row(Effect.LOADER_RESOURCE, name=1),
    "getSystemResource getSystemResources getSystemResourceAsStream": Row(Effect.LOADER_RESOURCE, name=0),
    "defineClass": Row(Effect.DEFINE),
    "getDefinedPackage getDefinedPackages getPackage getPackages": Row(Effect.ANY_CLASS),
    "getName getParent getPlatformClassLoader getSystemClassLoader getUnnamedModule isRegisteredAsParallelCapable "
    "clearAssertionStatus setClassAssertionStatus setDefaultAssertionStatus setPackageAssertionStatus "
    "resolveClass": _NONE,
}
_MEMBER_ROWS: Final = {
    **_ANNOTATED,
    "getParameterAnnotations": Row(Effect.ANNOTATIONS),
    "getName": Row(Effect.MEMBER_NAME),
    "toString toGenericString": _SHOW,
    "getDeclaringClass getDeclaringRecord getAnnotatedReceiverType": Row(Effect.DECLARING_CLASS),
    "getType getReturnType": Row(Effect.RESULT_TYPE),
    "getGenericType getGenericReturnType getAnnotatedType getAnnotatedReturnType": Row(
        Effect.RESULT_TYPE, is_generic=True
    ),
    "getParameterTypes": Row(Effect.PARAMETER_TYPES),
    "getGenericParameterTypes getAnnotatedParameterTypes getTypeParameters": Row(
        Effect.PARAMETER_TYPES, is_generic=True
    ),
    "getExceptionTypes getGenericExceptionTypes getAnnotatedExceptionTypes": Row(Effect.EXCEPTION_TYPES),
    "getParameters getDeclaringExecutable": _SAME,
    "getDefaultValue": Row(Effect.ANNOTATION_DEFAULT),
    "getAccessor": Row(Effect.ACCESSOR),
    "getGenericSignature": _SHOW,
    "invoke": Row(Effect.INVOKE),
    "newInstance": Row(Effect.CONSTRUCT),
    "get getBoolean getByte getChar getShort getInt getLong getFloat getDouble": Row(Effect.READ),
    "set setBoolean setByte setChar setShort setInt setLong setFloat setDouble": Row(Effect.WRITE),
    "getModifiers accessFlags getParameterCount isSynthetic isBridge isDefault isVarArgs isEnumConstant isImplicit "
    "isNamePresent setAccessible trySetAccessible isAccessible canAccess equals": _NONE,
    "hashCode": Row(Effect.HASH),
}
_MEMBER_TYPES: Final = "Field Method Constructor Executable Member AccessibleObject RecordComponent Parameter"
_TYPE_TYPES: Final = "Type ParameterizedType GenericArrayType WildcardType TypeVariable ArrayType"
_TYPE_ROWS: Final = {
    **_ANNOTATED,
    "getTypeName": Row(Effect.NAME),
    "getName": _NONE,
    "getRawType getOwnerType getActualTypeArguments getGenericComponentType getUpperBounds getLowerBounds getBounds "
    "getGenericDeclaration getType getAnnotatedOwnerType getAnnotatedActualTypeArguments getAnnotatedBounds "
    "getAnnotatedGenericComponentType getAnnotatedUpperBounds getAnnotatedLowerBounds": _SAME,
}
_LOOKUP_ROWS: Final = {
    "findGetter findSetter findStaticGetter findStaticSetter findVarHandle findStaticVarHandle": Row(
        Effect.FIELD, 1, 2, is_handle=True
    ),
    "findVirtual findStatic findSpecial bind": Row(Effect.METHOD, 1, 2, is_handle=True),
    "findConstructor": Row(Effect.CONSTRUCTOR, 1, inherited=False, is_handle=True),
    "unreflect unreflectSpecial unreflectConstructor unreflectGetter unreflectSetter unreflectVarHandle": Row(
        Effect.HANDLE, 1
    ),
    "revealDirect": _NONE,
    "findClass": Row(Effect.LOAD, name=1),
    "lookupClass previousLookupClass dropLookupMode": _SAME,
    "in accessClass": Row(Effect.SAME, 1),
    "ensureInitialized": Row(Effect.INITIALIZE, 1),
    "toString": Row(Effect.NAME),
    "defineClass defineHiddenClass defineHiddenClassWithClassData": Row(Effect.DEFINE),
    "lookupModes hasPrivateAccess hasFullPrivilegeAccess": _NONE,
}
# Like a class that is defined, a description can link to whatever the program has the name of.
_DESCRIPTIONS: Final = " ".join(
    f"java/lang/constant/{kind}Desc" for kind in ("Constant", "Class", "MethodType", "MethodHandle", "DynamicConstant")
)
_LOG_METHODS: Final = "log logrb severe warning info config fine finer finest"

ROWS: Final = {
    **_rows("java/lang/Class", _CLASS_ROWS),
    **_rows("java/lang/Package", _PACKAGE_ROWS),
    **_rows("java/lang/ClassLoader java/net/URLClassLoader java/security/SecureClassLoader", _LOADER_ROWS),
    **_rows(" ".join(_REFLECT + name for name in _MEMBER_TYPES.split()), _MEMBER_ROWS),
    **_rows(" ".join(f"{_REFLECT}{name} {_REFLECT}Annotated{name}" for name in _TYPE_TYPES.split()), _TYPE_ROWS),
    **_rows(_REFLECT + "AnnotatedElement", _ANNOTATED),
    **_rows("java/lang/invoke/MethodHandles$Lookup", _LOOKUP_ROWS),
    **_rows(
        _REFLECT + "Parameter",
        {
            "getName": _NONE,
            "getType": Row(Effect.PARAMETER_TYPES),
            "getParameterizedType getAnnotatedType": Row(Effect.PARAMETER_TYPES, is_generic=True),
        },
    ),
    _REFLECT + "GenericDeclaration.getTypeParameters": Row(Effect.GENERIC_SUPERTYPES),
    **_rows(
        _REFLECT + "Array",
        {
            "newInstance": Row(Effect.NEW_ARRAY),
            "get": Row(Effect.GET_ELEMENT),
            "set": Row(Effect.SET_ELEMENT),
            "getLength getBoolean getByte getChar getShort getInt getLong getFloat getDouble setBoolean setByte "
            "setChar setShort setInt setLong setFloat setDouble": _NONE,
        },
    ),
    **_rows(
        _REFLECT + "Proxy",
        {"newProxyInstance getProxyClass": Row(Effect.PROXY, 1), "isProxyClass getInvocationHandler": _NONE},
    ),
    "java/lang/invoke/MethodHandleInfo.getDeclaringClass": Row(Effect.ANY_CLASS),
    _REFLECT + "InvocationHandler.invoke": _NONE,  # it runs the program's own code
    _REFLECT + "InvocationHandler.invokeDefault": Row(Effect.INVOKE, 1),
    "java/lang/invoke/MethodHandleProxies.asInterfaceInstance": Row(Effect.PROXY),
    "java/lang/invoke/LambdaMetafactory.metafactory": Row(Effect.PROXY, 2),
    "java/lang/invoke/LambdaMetafactory.altMetafactory": Row(Effect.PROXY, 2),
    "java/lang/invoke/MethodHandles.lookup": Row(Effect.CALLER_LOOKUP),
    "java/lang/invoke/MethodHandles.privateLookupIn": _SAME,
    "java/lang/invoke/MethodHandles.publicLookup": _NONE,
    **_rows(
        "java/lang/invoke/MethodHandles java/lang/invoke/MethodHandleInfo", {"reflectAs": Row(Effect.HANDLE_MEMBER)}
    ),
    **_rows(_DESCRIPTIONS, {"resolveConstantDesc": Row(Effect.DEFINE)}),
    "java/lang/Enum.describeConstable": Row(Effect.NAME),
    "java/lang/management/LockInfo.getClassName": Row(Effect.NAME, of_type=OBJECT),
    "java/lang/management/ThreadInfo.getLockName": Row(Effect.NAME, of_type=OBJECT),
    **_rows("java/lang/String", {"contains indexOf lastIndexOf startsWith": Row(Effect.SEARCH_TEXT)}),
    "java/lang/invoke/MethodHandle.type": Row(Effect.HANDLE_TYPE),
    **_rows("java/lang/invoke/VarHandle", {"varType coordinateTypes accessModeType": Row(Effect.HANDLE_TYPE)}),
    **_rows(
        "java/lang/invoke/MethodType",
        {
            "methodType returnType parameterType parameterArray parameterList lastParameterType changeReturnType "
            "changeParameterType insertParameterTypes appendParameterTypes dropParameterTypes erase generic wrap "
            "unwrap": Row(Effect.UNION),
            "toString toMethodDescriptorString descriptorString": Row(Effect.NAME),
            "fromMethodDescriptorString": Row(Effect.LOAD, name=0),
        },
    ),
    "java/lang/annotation/Annotation.annotationType": Row(Effect.ANNOTATION_TYPE),
    **_rows(
        "java/lang/Object",
        {"getClass": Row(Effect.GET_CLASS), "toString": _SHOW, "clone": _SAME, "equals hashCode <init>": _NONE},
    ),
    **_rows("java/lang/Enum", {"getDeclaringClass": Row(Effect.GET_CLASS), "equals compareTo": _NONE}),
    "java/lang/Enum.valueOf": Row(Effect.MESSAGE),
    "java/lang/Throwable.printStackTrace": _READ_MESSAGE,
    "java/util/ServiceLoader$Provider.type": Row(Effect.GET_CLASS),
    "java/lang/Comparable.compareTo": _NONE,
    "java/lang/AssertionError.<init>": Row(Effect.MESSAGE, 1, overload="(Ljava/lang/Object;"),
    **_rows("java/io/PrintStream java/io/PrintWriter", {"print println printf format append": _SHOW}),
    **_rows("java/text/MessageFormat java/text/Format java/util/Formatter", {"format": _SHOW}),
    **_rows("java/util/Objects", {"toString": _SHOW, "equals deepEquals hash hashCode isNull nonNull": _NONE}),
    **_rows(
        "java/util/Arrays",
        {
            "toString deepToString": _SHOW,
            "equals deepEquals hashCode deepHashCode": _NONE,
            "copyOf copyOfRange": _SAME,
            "sort binarySearch mismatch": Row(Effect.NONE, overload="([Ljava/lang/Object;"),
            "fill": Row(Effect.SET_ELEMENT),
        },
    ),
    "java/lang/System.arraycopy": Row(Effect.COPY_ELEMENTS, other=2),
    "java/lang/System.identityHashCode": _NONE,
    "java/lang/Thread.holdsLock": _NONE,
    **_rows(
        f"{_ATOMIC}IntegerFieldUpdater {_ATOMIC}LongFieldUpdater",
        {"newUpdater": Row(Effect.FIELD, 0, 1, -1, False, is_handle=True)},
    ),
    _ATOMIC + "ReferenceFieldUpdater.newUpdater": Row(Effect.FIELD, 0, 2, inherited=False, is_handle=True),
    **_rows(
        "sun/misc/Unsafe jdk/internal/misc/Unsafe",
        {
            "allocateInstance": Row(Effect.ALLOCATE, 1),
            "ensureClassInitialized": Row(Effect.INITIALIZE, 1),
            "defineClass defineAnonymousClass": Row(Effect.DEFINE),
        },
    ),
    "sun/reflect/ReflectionFactory.newConstructorForSerialization": Row(Effect.ALLOCATE, 1),
    "java/net/URLClassLoader.<init>": Row(Effect.CLASS_PATH),
    "java/net/URLClassLoader.newInstance": Row(Effect.CLASS_PATH),
    "javax/tools/ToolProvider.getSystemJavaCompiler": Row(Effect.CLASS_PATH),
    "java/util/spi/ToolProvider.run": Row(Effect.CLASS_PATH),
    "com/sun/tools/javac/Main.compile": Row(Effect.CLASS_PATH),
    "jdk/jshell/JShell.eval": Row(Effect.CLASS_PATH),
    **_rows(
        "java/lang/ModuleLayer", {"defineModulesWithOneLoader defineModulesWithManyLoaders": Row(Effect.CLASS_PATH)}
    ),
    "java/lang/Module.getResourceAsStream": Row(Effect.LOADER_RESOURCE, name=1),
    "java/util/ResourceBundle.getBundle": Row(Effect.BUNDLE, name=0),
    **_rows("java/util/ServiceLoader", {"load loadInstalled": Row(Effect.SERVICE)}),
    **_rows("java/beans/Introspector", {"getBeanInfo": Row(Effect.BEAN)}),
    "java/beans/PropertyEditorManager.findEditor": Row(Effect.BEAN),
    **_rows(
        "java/beans/PropertyDescriptor java/beans/IndexedPropertyDescriptor",
        {"<init>": Row(Effect.BEAN, 2, overload=f"{_TEXT_FIRST}Ljava/lang/Class;")},
    ),
    "java/beans/EventSetDescriptor.<init>": Row(Effect.BEAN, 1, other=3, overload="(Ljava/lang/Class;"),
    "java/beans/XMLEncoder.writeObject": Row(Effect.BEAN_OBJECT, 1),
    "java/beans/Statement.<init>": Row(Effect.BEAN_OBJECT, 1),
    "java/beans/Expression.<init>": Row(Effect.BEAN_OBJECT, 1),
    "java/beans/EventHandler.create": Row(
        Effect.BEAN_OBJECT, 1, also=Row(Effect.PROXY, also=Row(Effect.BEAN_OBJECT, of_type="java/util/EventObject"))
    ),
    "javax/swing/TransferHandler.<init>": Row(
        Effect.BEAN_OBJECT, overload=_TEXT_FIRST, of_type="javax/swing/JComponent"
    ),
    "jdk/dynalink/DynamicLinkerFactory.createLinker": Row(Effect.BEAN_OBJECT, of_type=OBJECT),
    "jdk/dynalink/beans/BeansLinker.<init>": Row(Effect.BEAN_OBJECT, of_type=OBJECT),
    **_rows(
        "javax/management/modelmbean/ModelMBean javax/management/modelmbean/RequiredModelMBean",
        {"setManagedResource": Row(Effect.BEAN_OBJECT, 1)},
    ),
    "java/awt/datatransfer/DataFlavor.<init>": Row(Effect.PLUGIN, name=1, overload=_TEXT_FIRST),
    "java/beans/XMLDecoder.readObject": Row(Effect.PLUGIN),
    "java/beans/Beans.instantiate": Row(Effect.PLUGIN, name=1),
    **_rows("java/util/prefs/Preferences", {"userNodeForPackage systemNodeForPackage": Row(Effect.PACKAGE)}),
    "javax/swing/UIManager.setLookAndFeel": Row(Effect.PLUGIN, name=0, overload=_TEXT_FIRST),
    **_rows(
        "javax/xml/parsers/DocumentBuilderFactory javax/xml/parsers/SAXParserFactory "
        "javax/xml/transform/TransformerFactory javax/xml/datatype/DatatypeFactory",
        {"newInstance": Row(Effect.PLUGIN, name=0, overload=_TEXT_FIRST)},
    ),
    **_rows("java/lang/System java/security/Security", {"setProperty": Row(Effect.PLUGIN, name=1)}),
    **_rows("java/security/Provider javax/swing/UIDefaults", {"put": Row(Effect.PLUGIN, name=2)}),
    "javax/swing/UIManager.put": Row(Effect.PLUGIN, name=1),
    "java/security/Provider$Service.<init>": Row(Effect.PLUGIN, name=4),
    **_rows("java/lang/StackWalker", {"getCallerClass": Row(Effect.ANY_CLASS), "walk forEach": Row(Effect.STACK)}),
    "java/lang/StackWalker.getInstance": _NONE,
    **_rows(
        "java/lang/StackTraceElement java/lang/StackWalker$StackFrame",
        {
            "getDeclaringClass getMethodType": Row(Effect.ANY_CLASS),
            "getClassName": Row(Effect.FRAME_CLASS),
            "getFileName": Row(Effect.FRAME_FILE),
            "getLineNumber": Row(Effect.FRAME_LINE),
            "toString": Row(Effect.FRAME_TEXT),
            "getMethodName getDescriptor": Row(Effect.FRAME_METHOD),
        },
    ),
    **_rows("java/lang/Throwable java/lang/Thread", {"getStackTrace": Row(Effect.STACK)}),
    "java/lang/SecurityManager.getClassContext": Row(Effect.ANY_CLASS),
    "sun/reflect/Reflection.getCallerClass": Row(Effect.ANY_CLASS),
    "java/lang/instrument/Instrumentation.getAllLoadedClasses": Row(Effect.ANY_CLASS),
    **_rows("java/util/logging/Logger java/lang/System$Logger", {_LOG_METHODS: Row(Effect.LOG)}),
}

# The effects that find something by name. A tracing agent watches their calls.
LOOKUPS: Final = (
    *(Effect.LOAD, Effect.FIELD, Effect.METHOD, Effect.CONSTRUCTOR, Effect.NEW_INSTANCE, Effect.ALLOCATE),
    *(Effect.PROXY, Effect.BUNDLE, Effect.BEAN, Effect.MEMBER_CLASSES),
)

# Parts of older JDKs that inspect any object that they are given, as a library might.
BINDERS: Final = ("javax/xml/bind/", "javax/xml/ws/", "jdk/nashorn/")

# Their outcome depends on the class and package of whoever calls them.
_ACCESS_CHECKED: Final = (
    "java/lang/reflect/Method.invoke",
    "java/lang/reflect/Constructor.newInstance",
    "java/lang/Class.newInstance",
    "java/lang/reflect/Field.get",
    "java/lang/reflect/Field.set",
    "java/lang/invoke/MethodHandles.lookup",
    "java/util/ServiceLoader.load",
)
_HASHING: Final = ("Map", "Set", "Hashtable")
_TO_ARRAY: Final = Row(Effect.COPY_ELEMENTS, other=1)


def row_of(target: MethodDef) -> Row | None:
    owner, parameters = target.owner.name, target.proto.parameters
    if target.name in ("toArray", "copyInto") and owner.startswith("java/util/"):
        return _TO_ARRAY if parameters else _SAME
    if owner == "java/util/Arrays" and "Ljava/util/Comparator;" in parameters:
        return None  # its signature says what the comparator gets
    if target.name == "clone" and owner.startswith("java/util/"):
        return _SAME
    if target.name == "toString" and not parameters and owner.startswith(("java/util/", "java/lang/annotation/")):
        return _SHOW
    if owner.endswith(("Throwable", "Exception", "Error")) and target.descriptor == "()Ljava/lang/String;":
        return _READ_MESSAGE
    row = ROWS.get(f"{owner}.{target.name}")
    if row is not None and row.effect is Effect.LOAD and target.is_static():
        return Row(Effect.LOAD, name=parameters.index("Ljava/lang/String;"))
    if row is not None and row.effect is Effect.SERVICE:
        return Row(Effect.SERVICE, parameters.index("Ljava/lang/Class;"))
    return row if row is not None and target.descriptor.startswith(row.overload) else None


@cache
def reflective_owners(method_name: str) -> list[str]:
    """The classes of `java.lang` and below whose method of this name inspects classes, members or frames."""
    idle = (Effect.NONE, Effect.SHOW, Effect.LOG, Effect.SEARCH_TEXT)
    names = [name for name, row in ROWS.items() if name.endswith(f".{method_name}") and row.effect not in idle]
    return [name.partition(".")[0] for name in names if name.startswith("java/lang/")]


def hashes_argument(target: MethodDef) -> bool:
    """Whether it may put its first argument into a hash table."""
    owner = target.owner.name
    is_table = owner.startswith("java/util/") and owner.endswith(_HASHING)
    return is_table and target.name.startswith(("add", "put", "compute", "merge", "<init>", "copyOf"))


def watched_calls() -> list[str]:
    """The methods that find things by name, as `java/lang/Class.forName`."""
    return [name for name, row in ROWS.items() if row.effect in LOOKUPS]


def checks_caller_access(target: MethodDef) -> bool:
    name = f"{target.owner.name}.{target.name}"
    if name.startswith("java/lang/reflect/Field.") and not target.proto.kinds:
        return False
    return name.startswith(_ACCESS_CHECKED) or name.endswith("FieldUpdater.newUpdater")
