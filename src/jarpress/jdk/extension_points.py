"""The parts of the JDK that instantiate classes whose names come from a setting, a property or a file."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class ExtensionPoint:
    """Once the program calls a method whose name starts with one of `callees`, the JDK may load subtypes of `types`.

    If it `takes_any_class`, it may also use the public members of a class of any type that some text names.
    Under a key that fits the pattern `setting`, a properties file may name classes of any type for it to instantiate.
    It may call the public methods that start like one of `methods` on any class that it comes by.
    """

    callees: tuple[str, ...]
    types: str
    takes_any_class: bool = False
    setting: str = ""
    methods: tuple[str, ...] = ()


EXTENSION_POINTS: Final = (
    ExtensionPoint(
        ("java/util/logging/", "java/lang/System.getLogger"),
        "java/util/logging/Handler java/util/logging/Formatter java/util/logging/Filter java/util/logging/LogManager "
        "java/util/ResourceBundle",
        setting="config",
    ),
    ExtensionPoint(("java/util/ResourceBundle$Control.<init>",), "java/util/ResourceBundle"),
    ExtensionPoint(("java/sql/", "javax/sql/"), "java/sql/SQLData"),
    ExtensionPoint(("java/net/URL.<init>", "java/net/URI.toURL"), "java/net/URLStreamHandler java/net/ContentHandler"),
    ExtensionPoint(
        ("javax/security/auth/login/", "javax/security/sasl/", "org/ietf/jgss/"),
        "javax/security/auth/spi/LoginModule javax/security/auth/callback/CallbackHandler "
        "javax/security/auth/login/Configuration",
    ),
    ExtensionPoint(
        ("java/security/Provider.<init>",),
        "java/security/MessageDigestSpi java/security/SignatureSpi java/security/KeyPairGeneratorSpi "
        "java/security/KeyFactorySpi java/security/KeyStoreSpi java/security/SecureRandomSpi java/security/PolicySpi "
        "java/security/AlgorithmParametersSpi java/security/AlgorithmParameterGeneratorSpi "
        "java/security/cert/CertificateFactorySpi java/security/cert/CertPathBuilderSpi "
        "java/security/cert/CertStoreSpi javax/crypto/KDFSpi "
        "java/security/cert/CertPathValidatorSpi javax/crypto/CipherSpi javax/crypto/MacSpi javax/crypto/KEMSpi "
        "javax/crypto/KeyAgreementSpi javax/crypto/KeyGeneratorSpi javax/crypto/SecretKeyFactorySpi "
        "javax/crypto/ExemptionMechanismSpi javax/net/ssl/SSLContextSpi javax/net/ssl/KeyManagerFactorySpi "
        "javax/net/ssl/TrustManagerFactorySpi javax/security/sasl/SaslClientFactory "
        "javax/security/sasl/SaslServerFactory javax/security/auth/login/ConfigurationSpi "
        "javax/smartcardio/TerminalFactorySpi javax/xml/crypto/dsig/TransformService "
        "javax/xml/crypto/dsig/XMLSignatureFactory javax/xml/crypto/dsig/keyinfo/KeyInfoFactory",
    ),
    ExtensionPoint(
        ("javax/net/ssl/SSLSocketFactory.getDefault", "javax/net/ssl/SSLServerSocketFactory.getDefault"),
        "javax/net/ssl/SSLSocketFactory javax/net/ssl/SSLServerSocketFactory",
    ),
    ExtensionPoint(("java/sql/DriverManager.",), "java/sql/Driver"),
    ExtensionPoint(
        (
            "javax/naming/InitialContext.",
            "javax/naming/directory/Initial",
            "javax/naming/ldap/Initial",
            "javax/naming/spi/",
        ),
        "javax/naming/spi/InitialContextFactory javax/naming/spi/ObjectFactory javax/naming/spi/StateFactory "
        "javax/net/SocketFactory",
    ),
    ExtensionPoint(
        ("javax/management/MBeanServer.createMBean", "javax/management/MBeanServer.instantiate"),
        "javax/management/DynamicMBean",
        takes_any_class=True,
    ),
    ExtensionPoint(("javax/management/MBeanServerConnection.createMBean",), "", takes_any_class=True),
    ExtensionPoint(
        ("java/beans/Introspector.", "java/beans/PropertyEditorManager.", "java/beans/XMLEncoder."),
        "java/beans/BeanInfo java/beans/PropertyEditor java/beans/Customizer java/beans/PersistenceDelegate",
    ),
    ExtensionPoint(
        ("javax/swing/",),
        "javax/swing/LookAndFeel javax/swing/plaf/ComponentUI javax/swing/text/EditorKit",
        takes_any_class=True,
    ),
    ExtensionPoint(
        (
            "javax/swing/JTable.",
            "javax/swing/JComboBox.",
            "javax/swing/JFormattedTextField",
            "javax/swing/text/Default",
        ),
        "",
        methods=("<init>(Ljava/lang/String;)", "valueOf(Ljava/lang/String;)"),
    ),
    ExtensionPoint(
        ("javax/imageio/spi/", "javax/imageio/metadata/"),
        "javax/imageio/metadata/IIOMetadataFormat javax/imageio/ImageReader javax/imageio/ImageWriter "
        "javax/imageio/spi/ImageReaderWriterSpi",
    ),
    ExtensionPoint(
        ("java/util/concurrent/ForkJoin", "java/util/concurrent/CompletableFuture.", "java/util/stream/"),
        "java/util/concurrent/ForkJoinPool$ForkJoinWorkerThreadFactory",
    ),
    ExtensionPoint(
        ("java/lang/System.getProperties", "java/lang/System.setPropert", "java/security/Security.setProperty"),
        "",
        setting=r"(?:javax?|jdk|sun|com\.sun)\.[\w.]+",
    ),
    ExtensionPoint(("java/util/prefs/",), "java/util/prefs/PreferencesFactory"),
    ExtensionPoint(("javax/xml/parsers/DocumentBuilderFactory.new",), "javax/xml/parsers/DocumentBuilderFactory"),
    ExtensionPoint(("javax/xml/parsers/SAXParserFactory.new",), "javax/xml/parsers/SAXParserFactory"),
    ExtensionPoint(("org/xml/sax/helpers/XMLReaderFactory.",), "org/xml/sax/XMLReader"),
    ExtensionPoint(("javax/xml/datatype/DatatypeFactory.new",), "javax/xml/datatype/DatatypeFactory"),
    ExtensionPoint(("javax/xml/validation/SchemaFactory.new",), "javax/xml/validation/SchemaFactory"),
    ExtensionPoint(("javax/xml/xpath/XPathFactory.new",), "javax/xml/xpath/XPathFactory"),
    ExtensionPoint(
        ("javax/xml/stream/XMLInputFactory.new", "javax/xml/stream/XMLOutputFactory.new"),
        "javax/xml/stream/XMLInputFactory javax/xml/stream/XMLOutputFactory javax/xml/stream/XMLEventFactory",
    ),
    ExtensionPoint(
        ("javax/xml/transform/TransformerFactory.new",), "javax/xml/transform/TransformerFactory", takes_any_class=True
    ),
)
