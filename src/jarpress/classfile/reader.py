"""Reads a class file. Method bodies stay encoded, and attributes outside the standard are dropped."""

from jarpress.classfile import format as fmt
from jarpress.classfile.annotation_reader import (
    read_annotations,
    read_element_value,
    read_parameter_annotations,
    read_type_annotations,
)
from jarpress.classfile.code_reader import CodeAttribute
from jarpress.classfile.cursor import Cursor
from jarpress.classfile.module_info import read_module_attribute
from jarpress.classfile.pool_reader import PoolReader, corrupt
from jarpress.model import access as acc
from jarpress.model.definitions import Attributed, ClassDef, FieldDef, InnerClass, MethodDef, RecordComponent
from jarpress.model.descriptors import OBJECT
from jarpress.model.modules import Module


def read_class(data: bytes, source: str, needs_bodies: bool = True) -> ClassDef:
    """`source` names the file in messages. Without `needs_bodies` it may be an API stub, whose code was stripped."""
    try:
        return _read(Cursor(data), source, needs_bodies)
    except (IndexError, ValueError) as error:
        raise corrupt(source, error) from None


def _read(cursor: Cursor, source: str, needs_bodies: bool) -> ClassDef:
    if cursor.u4() != fmt.MAGIC:
        raise ValueError("it does not begin with CAFEBABE")
    minor_version, version = cursor.u2(), cursor.u2()
    if version < fmt.OLDEST_VERSION:
        raise ValueError(f"version {version} does not exist")
    pool = PoolReader(cursor)
    access = cursor.u2()
    cls = ClassDef(pool.class_name(cursor.u2()), access, pool.optional_class_name(cursor.u2()), version)
    if cls.super_name is None and cls.name != OBJECT and not cls.has(acc.MODULE):
        raise ValueError("it has no superclass")
    cls.minor_version = minor_version
    cls.source = source
    cls.interfaces = pool.class_names(cursor)
    for _ in range(cursor.u2()):
        access = cursor.u2()
        field = FieldDef(cls, pool.utf8(cursor.u2()), pool.field_descriptor(cursor.u2()), access)
        cls.fields.append(field)
        _read_attributes(cursor, pool, field)
    for _ in range(cursor.u2()):
        access = cursor.u2()
        method = MethodDef(cls, pool.utf8(cursor.u2()), pool.utf8(cursor.u2()), access)
        if method.key == "<clinit>()V":
            method.access = access & acc.STRICT | acc.STATIC  # the JVM ignores the other flags
        if method.is_constructor() and cls.is_interface():
            raise ValueError("it is an interface with a constructor")
        cls.methods.append(method)
        _read_attributes(cursor, pool, method)
        if needs_bodies and (method.encoded is None) != method.has(acc.ABSTRACT | acc.NATIVE):
            raise ValueError(f"the flags and the body of {method.name} disagree")
    _read_attributes(cursor, pool, cls)
    cls.reindex()
    if cls.has_duplicate_members():
        raise ValueError("it declares a member twice")
    return cls


def _read_attributes(cursor: Cursor, pool: PoolReader, holder: Attributed) -> None:
    for _ in range(cursor.u2()):
        name = pool.utf8(cursor.u2())
        length = cursor.u4()
        start = cursor.at
        if not _read_shared_attribute(name, cursor, pool, holder):
            if isinstance(holder, MethodDef):
                _read_method_attribute(name, cursor, pool, holder)
            elif isinstance(holder, ClassDef):
                _read_class_attribute(name, length, cursor, pool, holder)
            elif isinstance(holder, FieldDef) and name == "ConstantValue":
                holder.constant = pool.loadable(cursor.u2())
        if cursor.at > start + length:
            raise ValueError(f"the attribute {name} is longer than it says")
        cursor.at = start
        cursor.skip(length)


def _read_shared_attribute(name: str, cursor: Cursor, pool: PoolReader, holder: Attributed) -> bool:
    if name == "Signature":
        holder.signature = pool.utf8(cursor.u2())
    elif name in ("RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"):
        holder.annotations += read_annotations(cursor, pool, name == "RuntimeVisibleAnnotations")
    elif name in ("RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations"):
        annotations = read_type_annotations(cursor, pool, name == "RuntimeVisibleTypeAnnotations")
        holder.type_annotations += [annotation for annotation in annotations if not annotation.ranges]
    elif name == "Deprecated":
        holder.deprecated = True
    elif name == "Synthetic":
        holder.marked_synthetic = True
    else:
        return False
    return True


def _read_method_attribute(name: str, cursor: Cursor, pool: PoolReader, method: MethodDef) -> None:
    if name == "Code":
        method.encoded = CodeAttribute(method, pool, cursor.at)
    elif name == "Exceptions":
        method.exceptions = pool.class_names(cursor)
    elif name == "MethodParameters":
        method.parameters = [(pool.optional_utf8(cursor.u2()), cursor.u2()) for _ in range(cursor.u1())]
    elif name == "RuntimeVisibleParameterAnnotations":
        method.visible_parameter_annotations = read_parameter_annotations(cursor, pool, True)
    elif name == "RuntimeInvisibleParameterAnnotations":
        method.invisible_parameter_annotations = read_parameter_annotations(cursor, pool, False)
    elif name == "AnnotationDefault":
        method.annotation_default = read_element_value(cursor, pool)


def _read_class_attribute(name: str, length: int, cursor: Cursor, pool: PoolReader, cls: ClassDef) -> None:
    if name == "SourceFile":
        cls.source_file = pool.utf8(cursor.u2())
    elif name == "InnerClasses":
        for _ in range(cursor.u2()):
            inner, outer = pool.class_name(cursor.u2()), pool.optional_class_name(cursor.u2())
            cls.inner_classes.append(InnerClass(inner, outer, pool.optional_utf8(cursor.u2()), cursor.u2()))
    elif name == "EnclosingMethod":
        cls.enclosing_class = pool.class_name(cursor.u2())
        index = cursor.u2()
        cls.enclosing_method = pool.name_and_type(index) if index else None
    elif name == "BootstrapMethods":
        for _ in range(cursor.u2()):
            pool.bootstrap_offsets.append(cursor.at)
            cursor.skip(2)
            cursor.skip(2 * cursor.u2())
    elif name == "NestHost":
        cls.nest_host = pool.class_name(cursor.u2())
    elif name == "NestMembers":
        cls.nest_members = pool.class_names(cursor)
    elif name == "PermittedSubclasses":
        cls.permitted_subclasses = pool.class_names(cursor)
    elif name == "Record":
        cls.record_components = []
        for _ in range(cursor.u2()):
            component = RecordComponent(pool.utf8(cursor.u2()), pool.field_descriptor(cursor.u2()))
            cls.record_components.append(component)
            _read_attributes(cursor, pool, component)
    elif name == "SourceDebugExtension":
        cls.source_debug_extension = cursor.take(length)
    elif name in ("Module", "ModulePackages", "ModuleMainClass") and cls.has(acc.MODULE):
        if cls.module is None:
            cls.module = Module()
        read_module_attribute(name, cursor, pool, cls.module)
