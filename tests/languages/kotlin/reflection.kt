package reflection

import kotlin.reflect.KMutableProperty1
import kotlin.reflect.full.*

@Target(AnnotationTarget.PROPERTY)
annotation class Column(val name: String)

class Address(val city: String)
class OnlyInAType
class OnlyInASignature

data class Person(@Column("full_name") val name: String, var age: Int = 30, val home: Address? = null) {
    val tags: List<OnlyInAType> = emptyList()
    private val secret = "hidden"
    fun greet(other: String, mark: Char = '!') = "$name greets $other$mark"
    fun neverCalled(unused: OnlyInASignature) = 1

    class Nested
    companion object Factory { fun nobody() = Person("nobody") }
}

sealed class Event {
    object Started : Event()
    class NeverMade(val code: Int) : Event()
}

fun double(number: Int) = number * 2

fun main() {
    val make = Person::class.primaryConstructor!!
    val person = make.callBy(mapOf(make.parameters[0] to "Ada"))
    println(make)
    for (property in Person::class.memberProperties) {
        println("$property ${property.visibility} ${property.findAnnotation<Column>()?.name}")
    }
    @Suppress("UNCHECKED_CAST")
    (Person::class.memberProperties.first { it.name == "age" } as KMutableProperty1<Person, Int>).set(person, 36)
    println(person)
    println(Person::class.declaredFunctions.map { it.toString() }.sorted())
    val greet = Person::class.functions.first { it.name == "greet" }
    println(greet.callBy(mapOf(greet.parameters[0] to person, greet.parameters[1] to "Bo")))
    println(Person::class.nestedClasses.map { it.simpleName } + Person::class.companionObject?.qualifiedName)
    println(Event::class.sealedSubclasses.map { "${it.simpleName} ${it.objectInstance != null}" })
    println("${::double} ${::double.call(4)} ${Person::class.isData}")
}
