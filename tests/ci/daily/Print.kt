// Prints the level for each line of FOLDER/dates, from the generator in FOLDER.

private fun fields(folder: String, date: String): List<Any> =
    if (folder == "shipped") {
        with(shipped.DailySandpile.level(date)) { listOf(stage, seed, topplings, toppled, start, target, solution) }
    } else {
        with(`fun`.awkward.DailySandpile.level(date)) { listOf(stage, seed, topplings, toppled, start, target, solution) }
    }

fun main(args: Array<String>) {
    for (date in java.io.File("${args[0]}/dates").readLines()) {
        try {
            println(fields(args[0], date).joinToString("|") { if (it is List<*>) it.joinToString(" ") else "$it" })
        } catch (_: IllegalArgumentException) {
            println("refused")
        }
    }
}
