// Answers the questions of answers.rs from emitted Kotlin.
import java.io.File
import java.lang.reflect.InvocationTargetException
import java.lang.reflect.Modifier

fun json(value: Any?): String = when (value) {
    null, is Number, is Boolean -> value.toString()
    is String -> value.asIterable().joinToString("", "\"", "\"") {
        if (it in ' '..'~' && it !in "\"\\") it.toString() else "\\u" + it.code.toString(16).padStart(4, '0')
    }
    is Sequence<*> -> json(value.toList())
    is List<*> -> value.joinToString(",", "[", "]", transform = ::json)
    is Map<*, *> -> value.entries.joinToString(",", "{", "}") { json(it.key) + ":" + json(it.value) }
    else -> json(fields(value))
}

fun fields(record: Any): Map<String, Any?> =
    record.javaClass.declaredFields.filterNot { Modifier.isStatic(it.modifiers) }.associate { field ->
        field.isAccessible = true
        // The JVM stores a ULong as a Long, and tells them apart only by the mangled name of the getter.
        val unsigned = field.type == Long::class.java &&
            record.javaClass.methods.any { it.name.startsWith("get${field.name}-", ignoreCase = true) }
        field.name to if (unsigned) field.getLong(record).toULong().toString() else field.get(record)
    }

fun main(args: Array<String>) {
    val pack = Class.forName("my.game." + args[0])
    val instance = pack.getField("INSTANCE").get(null)
    val methods = pack.methods.associateBy { it.name }
    fun call(name: String, vararg arguments: Any): Any? = methods.getValue(name).invoke(instance, *arguments)

    val answers = File(args[1]).readLines().map { line ->
        val (kind, number, left, text) = line.split("\t")
        when (kind) {
            "count" -> pack.getField("COUNT").get(null)
            "stages" -> call("getStages")
            "all" -> call("all")
            "date" -> call("onDate", text)
            "hint" -> {
                val hint = if (left == "") call("hint", number.toInt(), text) else call("hint", number.toInt(), text, left.toInt())
                fields(hint!!) + ("kind" to hint.javaClass.simpleName.lowercase())
            }
            else -> try {
                call("level", number.toInt())
            } catch (error: InvocationTargetException) {
                if (error.cause is IllegalArgumentException) null else throw error
            }
        }
    }
    println(answers.joinToString("\n", transform = ::json))
}
