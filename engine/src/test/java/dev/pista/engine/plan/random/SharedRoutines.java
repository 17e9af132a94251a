package dev.pista.engine.plan.random;

/** Declares one of the routines among the {@link SharedObjects}, or an operator or cast that rests on one. */
record SharedRoutines(Script script, String key, Choices choices) {
    /** A body that returns the expression. PostgreSQL records what it uses only if it is not a string. */
    static String body(Choices choices, String expression) {
        return choices.pick(
                        "form",
                        " LANGUAGE sql RETURN %s",
                        " LANGUAGE sql BEGIN ATOMIC SELECT %s AS result; END",
                        " LANGUAGE sql AS $$SELECT %s$$",
                        " LANGUAGE plpgsql AS $$BEGIN RETURN %s; END$$")
                .formatted(expression);
    }

    /** From PostgreSQL 17, an index is built under a search path that holds only {@code pg_catalog}. */
    static String path(Choices choices) {
        return choices.number("form", 4) < 2 ? "" : " SET search_path = public";
    }

    void constant() {
        function("", "", choices.usually("result", "integer", 0.3, "smallint"), choices.pick("value", "1", "2"));
    }

    void unary() {
        String type = choices.usually("type", "integer", 0.3, "bigint");
        String name = choices.usually("parameter", "n", 0.2, "m");
        String more = choices.maybe("more", 0.15, ", integer");
        function(
                type + more,
                name + " " + type
                        + (more.isEmpty() ? "" : ", unused integer DEFAULT " + choices.pick("default", "0", "@one()")),
                choices.usually("result", "integer", 0.3, "bigint"),
                choices.pick("value", "%s * 2", "%s + 7", "%s + @one()").formatted(name));
    }

    void binary() {
        function(
                "integer, integer",
                "a integer, b integer",
                "integer",
                choices.pick("value", "a + b", "a + b + 1", "a + @twice(b)"));
    }

    void ofEnum() {
        function("@grade", "g @grade", "integer", choices.pick("value", "g::text::integer", "g::text::integer + 0"));
    }

    void toEnum() {
        function("", "", "@grade", choices.pick("value", "'1'::@grade", "'2'::@grade"));
    }

    void comparison() {
        function(
                "integer, integer",
                "a integer, b integer",
                "integer",
                choices.pick("value", "btint4cmp(a, b)", "-btint4cmp(b, a)"));
    }

    /** No plan may fire a trigger of the schema, so it can as well fail. */
    void trigger() {
        script.createRoutine(
                key,
                "FUNCTION",
                "",
                "() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE '"
                        + choices.pick("message", "fired", "fired again") + "'; END$$");
    }

    void aggregate() {
        script.createRoutine(
                key,
                "AGGREGATE",
                "integer",
                "(integer) (SFUNC = " + choices.pick("step", "int4pl", "@plus") + ", STYPE = integer, INITCOND = "
                        + choices.pick("start", "'1'", "'2'") + ")");
    }

    void operator() {
        script.fixedName(key, choices.usually("name", "###", 0.15, "#+#"));
        script.declare(
                new Script.Declared("operator", "OPERATOR", script.expand("@add (integer, integer)")),
                "CREATE OPERATOR @add (LEFTARG = integer, RIGHTARG = integer, FUNCTION = "
                        + choices.pick("function", "int4pl", "@plus") + ")");
    }

    /** Its name is the type that it casts to. */
    void cast() {
        script.fixedName(key, "integer");
        String types = script.expand("(@grade AS integer)");
        script.declare(
                new Script.Declared("cast", "CAST", types),
                "CREATE CAST " + types + " WITH FUNCTION @rank_of(@grade)"
                        + choices.maybe("context", 0.4, " AS ASSIGNMENT"));
    }

    void operatorFamily() {
        String name = script.qualifiedName(key, "OPERATOR FAMILY") + " USING btree";
        script.declare(new Script.Declared(key, "OPERATOR FAMILY", name), "CREATE OPERATOR FAMILY " + name);
    }

    void operatorClass() {
        String name = script.qualifiedName(key, "OPERATOR CLASS");
        script.declare(
                new Script.Declared(key, "OPERATOR CLASS", name + " USING btree"),
                "CREATE OPERATOR CLASS " + name + " FOR TYPE integer USING btree FAMILY @int_family"
                        + " AS OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >, FUNCTION 1 "
                        + choices.pick("comparison", "btint4cmp", "@compare") + "(integer, integer)");
    }

    private void function(String types, String parameters, String result, String value) {
        script.createRoutine(
                key,
                "FUNCTION",
                types,
                "(" + parameters + ") RETURNS " + result + " IMMUTABLE"
                        + choices.maybe("trait", 0.25, " STRICT", " PARALLEL SAFE", " COST 5", " SECURITY DEFINER")
                        + (value.contains("@") ? path(choices) : "") + body(choices, value));
    }
}
