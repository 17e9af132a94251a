package dev.pista.engine.plan.random;

/** The objects that tables, views and each other may use. Each function gives a positive number for a positive one. */
final class SharedObjects {
    private SharedObjects() {}

    static void declare(String key, Script script) {
        Choices choices = script.choices.of(key);
        SharedTypes types = new SharedTypes(script, key, choices);
        SharedRoutines routines = new SharedRoutines(script, key, choices);
        switch (key) {
            case "app" -> script.createGlobal(key, "SCHEMA", "");
            case "citext" -> extension(script, key, "citext");
            case "levenshtein" -> extension(script, key, "fuzzystrmatch");
            case "counter" -> script.create(key, "SEQUENCE", sequenceOptions(choices));
            case "sorting" ->
                script.create(
                        key, "COLLATION", choices.steady().pick("locale", " (locale = 'C')", " (locale = 'POSIX')"));
            case "grade" -> types.enumeration();
            case "amount" -> types.numberDomain();
            case "price" -> types.nestedDomain();
            case "code" -> types.textDomain();
            case "mark" -> types.enumDomain();
            case "pair" -> types.composite();
            case "x" -> script.expand("@pair");
            case "span" -> types.range();
            case "one" -> routines.constant();
            case "twice" -> routines.unary();
            case "plus" -> routines.binary();
            case "rank_of" -> routines.ofEnum();
            case "best" -> routines.toEnum();
            case "touch" -> routines.trigger();
            case "total" -> routines.aggregate();
            case "add" -> routines.operator();
            case "as_number" -> routines.cast();
            case "compare" -> routines.comparison();
            case "int_family" -> routines.operatorFamily();
            case "int_order" -> routines.operatorClass();
            case "parser" ->
                script.create(
                        key,
                        "TEXT SEARCH PARSER",
                        " (START = prsd_start, GETTOKEN = prsd_nexttoken, END = prsd_end, LEXTYPES = prsd_lextype"
                                + choices.maybe("headline", 0.3, ", HEADLINE = prsd_headline") + ")");
            case "lexer" ->
                script.create(key, "TEXT SEARCH TEMPLATE", " (INIT = dsimple_init, LEXIZE = dsimple_lexize)");
            case "words" ->
                script.create(
                        key,
                        "TEXT SEARCH DICTIONARY",
                        " (TEMPLATE = " + choices.pick("template", "simple", "@lexer")
                                + choices.maybe("option", 0.5, ", stopwords = 'english'", ", accept = 'false'") + ")");
            case "lookup" -> textSearchConfiguration(script, key, choices);
            case "wrapper" -> script.createGlobal(key, "FOREIGN DATA WRAPPER", options(choices));
            case "remote" ->
                script.createGlobal(
                        key,
                        "SERVER",
                        choices.maybe("version", 0.3, " VERSION '1'", " VERSION '2'") + " FOREIGN DATA WRAPPER @wrapper"
                                + options(choices));
            default -> throw new IllegalArgumentException("no shared object " + key);
        }
    }

    /** The options of a wrapper, a server, a foreign table or its column. */
    static String options(Choices choices) {
        return choices.maybe("options", 0.5, " OPTIONS (a '1')", " OPTIONS (a '2', b 'it''s')");
    }

    private static String sequenceOptions(Choices choices) {
        return choices.maybe("type", 0.3, " AS integer", " AS smallint")
                + choices.maybe("options", 0.5, " INCREMENT 2", " START 5", " MAXVALUE 900 CYCLE", " CACHE 3");
    }

    /** The key is the name of one of its members. */
    private static void extension(Script script, String key, String extension) {
        // An unqualified operator would be another one if the extension's schema were not on the path.
        String schema = key.equals(extension)
                ? ""
                : script.expand(script.choices.of(key).maybe("schema", 0.3, "@app"));
        script.add("CREATE EXTENSION " + extension + (schema.isEmpty() ? "" : " SCHEMA " + schema));
        script.fixedName(key, schema.isEmpty() ? key : schema + "." + key);
    }

    private static void textSearchConfiguration(Script script, String key, Choices choices) {
        String name = script.create(
                key,
                "TEXT SEARCH CONFIGURATION",
                " (PARSER = " + choices.usually("parser", "default", 0.3, "@parser") + ")");
        script.add("ALTER TEXT SEARCH CONFIGURATION " + name + " ADD MAPPING FOR "
                + choices.pick("tokens", "uint", "uint, asciiword") + " WITH "
                + choices.pick("dictionaries", "simple", "@words", "@words, simple"));
    }
}
