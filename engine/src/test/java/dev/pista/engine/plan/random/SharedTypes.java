package dev.pista.engine.plan.random;

/** Declares one of the types among the {@link SharedObjects}. Every version of a type holds the values 1 to 6. */
record SharedTypes(Script script, String key, Choices choices) {
    void enumeration() {
        String spare = choices.maybe("spare", 0.5, "'7'", "'8'");
        String old = script.exchange(key, spare);
        boolean renamed = !old.isEmpty() && !old.equals(spare) && choices.has("renames", 0.5);
        String labels = choices.pick(
                "labels",
                "'1', '2', '3', '4', '5', '6'",
                "'0', '1', '2', '3', 'x', '4', '5', '6'",
                "'2', '1', '3', '4', '5', '6'");
        String last = spare.isEmpty() ? "" : ", " + (renamed ? script.directive("renamed-from " + old) : "") + spare;
        script.create(key, "TYPE", " AS ENUM (" + labels + last + ")");
    }

    void numberDomain() {
        domain(
                choices.usually("base", "integer", 0.4, "bigint", "numeric")
                        + choices.maybe("default", 0.4, " DEFAULT 1", " DEFAULT @one()"),
                "VALUE > 0",
                "VALUE BETWEEN 0 AND 9999",
                "@twice(VALUE::integer) > 0");
    }

    void nestedDomain() {
        domain(
                choices.usually("base", "@amount", 0.2, "bigint") + choices.maybe("default", 0.3, " DEFAULT 2"),
                "VALUE <> 0",
                "VALUE >= @one() - 9");
    }

    void textDomain() {
        domain(
                choices.pick("base", "text", "varchar(9)", "varchar(20)")
                        + choices.maybe("collation", 0.2, " COLLATE \"C\"", " COLLATE @sorting")
                        + choices.maybe("default", 0.4, " DEFAULT '1'", " NOT NULL DEFAULT '1'"),
                "VALUE <> ''",
                "length(VALUE) < 9");
    }

    void enumDomain() {
        domain(
                "@grade" + choices.maybe("default", 0.4, " DEFAULT '1'", " DEFAULT @best()"),
                "VALUE::text <> ''",
                "@rank_of(VALUE) > 0");
    }

    /** Only its first attribute holds a value. */
    void composite() {
        String first = script.bareName("x", "attribute");
        script.create(
                key,
                "TYPE",
                " AS (" + script.renaming("x") + first + " "
                        + choices.usually("first", "integer", 0.5, "bigint", "@amount")
                        + choices.maybe("second", 0.6, ", y text", ", y varchar(9)", ", y @grade", ", z integer")
                        + ")");
    }

    void range() {
        // A rename would leave its multirange type and its constructors under their old names.
        script.fixedName(key, key);
        script.declare(
                new Script.Declared(key, "TYPE", key),
                "CREATE TYPE " + key + " AS RANGE (SUBTYPE = integer"
                        + choices.steady().maybe("difference", 0.3, ", SUBTYPE_DIFF = int4range_subdiff") + ")");
    }

    private void domain(String definition, String... conditions) {
        String condition = choices.maybe("check", 0.5, conditions);
        if (condition.isEmpty()) {
            script.create(key, "DOMAIN", " AS " + definition);
        } else if (choices.has("unnamed", 0.5)) {
            script.create(key, "DOMAIN", " AS " + definition + " CHECK (" + condition + ")");
        } else {
            String name = script.create(key, "DOMAIN", " AS " + definition);
            script.add("ALTER DOMAIN " + name + " ADD CONSTRAINT " + key + "_ok CHECK (" + condition + ")"
                    + choices.maybe("valid", 0.2, " NOT VALID"));
            script.register(new Script.Declared(key + "_ok", "CONSTRAINT", key + "_ok ON DOMAIN " + name));
        }
    }
}
