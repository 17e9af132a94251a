package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Bracket;
import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Collate;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Symbol;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Quoting;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a text holds that the server stores but a plan may not show, since the planner inlines functions, folds constants
 * and drops what is unused. Texts with different footprints differ, whatever their plans.
 */
final class StoredReferences {
    private static final Set<String> KEYWORDS = Keywords.words("""
            coalesce nullif greatest least where having join full group order exists materialized distinct not array""");

    /** Punctuation, and the operators that the server writes for {@code LIKE} and {@code SIMILAR TO}. */
    private static final Pattern NO_OPERATOR = Pattern.compile("[,;.:]+|=>|:=|!?~~?\\*?");

    private static final Set<String> SET_OPERATIONS = Set.of("union", "intersect", "except");
    private static final Set<String> LOCKING = Set.of("update", "share", "key", "no", "nowait", "locked");

    /** What the server may add or remove when it stores a text with the word. */
    private static final Map<String, Set<String>> REWRITTEN = Map.ofEntries(
            Map.entry("between", Set.of("<", ">", "<=", ">=", "not")),
            Map.entry("in", Set.of("=", "<>", "not", "array")),
            Map.entry("like", Set.of("not")),
            Map.entry("ilike", Set.of("not")),
            Map.entry("similar", Set.of("not")),
            Map.entry("notnull", Set.of("is not")),
            Map.entry("distinct", Set.of("not", "is not")),
            Map.entry("normalized", Set.of("not", "is not")),
            Map.entry("document", Set.of("not", "is not")),
            Map.entry("json", Set.of("not", "is not")),
            Map.entry("variadic", Set.of("array")),
            Map.entry("json_array", Set.of("order")));

    /** Calls that stand for syntax, or that syntax stands for. */
    private static final Set<String> SYNTAX_CALLS = Keywords.words("""
            trim btrim ltrim rtrim like_escape similar_to_escape similar_escape timezone row varying values over by
            operator between escape zone return first next sets""");

    /** Columns may have these names too, and the server may add or remove the keyword. */
    private static final Set<String> SYNTAX_WORDS = Keywords.words("""
            first last next row rows nulls escape between no others exclude time zone at value content text path
            columns empty error wrapper keys format quotes keep without json jsonb precision character integer strip
            preserve""");

    private static final Pattern NUMBERED = Pattern.compile("_\\d+$");

    private final Set<String> words = new HashSet<>();
    private final Set<String> needed = new HashSet<>();
    private final Set<String> columnsUsed = new HashSet<>();
    private final Set<String> marks = new HashSet<>();
    private final Set<String> excused = new HashSet<>();
    private final Set<String> outline = new LinkedHashSet<>();
    /** To domains, or with a modifier. The server adds some of these and removes others, but swaps none for another. */
    private final Set<TypeRef> casts = new HashSet<>();

    /** The overloads that calls with constant arguments mean. A plan shows only the value that such a call gives. */
    private final Set<ObjectId> overloads = new HashSet<>();

    private final Set<String> withNames;
    private final Set<String> columns;
    private final VisibleObjects vocabulary;
    private final boolean declared;
    private final boolean keepsAliases;
    private final boolean hasRelations;
    private final boolean hidesColumns;

    private StoredReferences(TextPair pair, boolean declared, Set<String> columns, VisibleObjects vocabulary) {
        List<Part> text = declared ? pair.declared() : pair.current();
        // The server replaces the aliases that a view's column list, or the first branch of a UNION, overrides.
        keepsAliases = declared
                && !(pair.question() instanceof Question.ViewQuery view
                        && !view.declared().columnNames().isEmpty())
                && !Parts.any(
                        text, (level, i) -> SET_OPERATIONS.contains(level.get(i).keyword()));
        this.declared = declared;
        this.columns = columns;
        this.vocabulary = vocabulary;
        withNames = Parts.withNames(text);
        hasRelations = Parts.any(
                text,
                (level, i) -> level.get(i) instanceof Relation || level.get(i).is("select"));
        withNames.forEach(name -> marks.add("with " + name));
        if (Parts.at(text, 0).is("begin")) {
            marks.add("begin");
        }
        Parts.walk(text, this::see);
        hidesColumns = Parts.hasStar(text) || words.contains("using") || words.contains("insert");
    }

    static boolean same(TextPair pair, VisibleObjects vocabulary) {
        Set<String> columns = new HashSet<>();
        pair.relations().forEach(name -> vocabulary.futureColumns(name).forEach(column -> columns.add(column.name())));
        StoredReferences current = new StoredReferences(pair, false, columns, vocabulary);
        StoredReferences declared = new StoredReferences(pair, true, columns, vocabulary);
        return current.isCoveredBy(declared)
                && declared.isCoveredBy(current)
                && List.copyOf(current.outline).equals(List.copyOf(declared.outline))
                && (current.casts.containsAll(declared.casts) || declared.casts.containsAll(current.casts))
                && current.overloads.containsAll(declared.overloads)
                && Constants.correspond(pair);
    }

    /** From version 17 the plan of a real table leaves out a null test of a column that is {@code NOT NULL}. */
    static boolean testSameColumnsForNull(TextPair pair) {
        return nullTested(pair.current()).containsAll(plainlyNullTested(pair.declared()))
                && nullTested(pair.declared()).containsAll(plainlyNullTested(pair.current()));
    }

    private static Set<String> plainlyNullTested(List<Part> text) {
        Set<String> columns = new HashSet<>();
        Parts.walk(text, (level, i) -> {
            if (level.get(i) instanceof Word column
                    && Parts.at(level, i + 1).is("is")
                    && Parts.at(level, Parts.at(level, i + 2).is("not") ? i + 3 : i + 2)
                            .is("null")) {
                columns.add(column.value());
            }
        });
        return columns;
    }

    private static Set<String> nullTested(List<Part> text) {
        Set<String> columns = new HashSet<>();
        Parts.walk(text, (level, i) -> {
            if (Set.of("is", "isnull", "notnull").contains(level.get(i).keyword())) {
                columns.add(lastName(level, Parts.at(level, i - 1).is("*") ? i - 3 : i - 1));
                columns.addAll(Parts.words(Parts.at(level, i - 1).inside()));
            }
        });
        return columns;
    }

    private boolean isCoveredBy(StoredReferences other) {
        return other.words.containsAll(needed)
                && (other.hidesColumns || other.words.containsAll(columnsUsed))
                && marks.stream()
                        .allMatch(mark ->
                                other.marks.contains(mark) || excused.contains(mark) || other.excused.contains(mark));
    }

    /** A probe may hide a cast to a domain or to a new type. That matters where the type comes, goes or gets another base. */
    private boolean isChangingType(Name name) {
        ObjectId id = ObjectId.of(Kind.TYPE, name);
        SchemaObject before = vocabulary.current().get(vocabulary.back().apply(id));
        SchemaObject after = vocabulary.future(id);
        if (before instanceof Domain old && after instanceof Domain wanted) {
            return !old.base().equals(vocabulary.back().apply(wanted.base()))
                    || !Objects.equals(old.collation(), wanted.collation());
        }
        return before instanceof Domain || (before == null && after != null);
    }

    private void see(List<Part> level, int index) {
        Part part = level.get(index);
        if (part instanceof Word word) {
            word(word, level, index);
        } else if (part instanceof Symbol symbol) {
            // The server stores ORDER BY a USING > as DESC.
            if (!NO_OPERATOR.matcher(symbol.value()).matches()
                    && !Parts.at(level, index - 1).is("using")
                    && !Parts.isStar(level, index)
                    && level.size() > 1) {
                marks.add(symbol.value());
            }
        } else if (part instanceof Text text) {
            text(text, Parts.at(level, index + 1));
        } else if (part instanceof Cast cast) {
            if (TypeNames.isBuiltIn(cast.type())
                    ? !cast.type().modifier().isEmpty()
                    : vocabulary.isDomain(cast.type())) {
                casts.add(cast.type());
            }
            if (isChangingType(cast.type().name())) {
                marks.add("cast to " + cast.type().name());
            }
        } else if (part instanceof Relation relation) {
            relation(relation);
        } else if (part instanceof Call call) {
            call(call);
        } else if (part instanceof Collate collate) {
            marks.add("collate " + collate.collation().name() + " on " + lastName(level, index - 1));
        } else if (part instanceof Group group) {
            group(group, level, index);
        }
    }

    private void word(Word word, List<Part> level, int index) {
        String keyword = Parts.keywordAt(level, index);
        Part before = Parts.at(level, index - 1);
        Part after = Parts.at(level, index + 1);
        words.add(word.value());
        words.add(unnumbered(word.value()));
        excused.addAll(REWRITTEN.getOrDefault(word.keyword(), Set.of()));
        if (keyword.equals("distinct") && SET_OPERATIONS.contains(before.keyword())) {
            return;
        }
        if ((KEYWORDS.contains(keyword) && (!word.isName() || after.isRound()))
                || ((keyword.equals("left") || keyword.equals("right")) && !after.isRound())) {
            marks.add(before.is("is") ? "is " + keyword : keyword);
        } else if (SET_OPERATIONS.contains(keyword)) {
            outline.add(keyword + (after.is("all") ? " all" : ""));
        } else if (keyword.equals("for") && LOCKING.contains(after.keyword()) && Parts.isQuery(level)) {
            Parts.from(level, index).stream()
                    .map(Part::keyword)
                    .filter(LOCKING::contains)
                    .forEach(lock -> marks.add("for " + lock));
        } else if (keyword.equals("of") && LOCKING.contains(before.keyword()) && after instanceof Word locked) {
            // The server names the locked relations even where the text does not.
            words.add("locks " + unnumbered(locked.value()));
            if (declared) {
                needed.add("locks " + unnumbered(locked.value()));
            }
        } else if (word.isName()
                && (after.isRound() ? isFoldedCall(word, after) : keepsAliases && isAlias(word, before))) {
            needed.add(word.value());
        } else if (isColumn(word, before, after)) {
            columnsUsed.add(word.value());
        }
    }

    private static boolean isAlias(Word word, Part before) {
        return before.is("as")
                || (before.isRound() && Parts.isQuery(before.inside()) && !SYNTAX_WORDS.contains(word.value()));
    }

    /** A catalog's text also lists columns after an alias, where they have no qualifier. */
    private boolean isColumn(Word word, Part before, Part after) {
        return columns.contains(word.value())
                && word.isName()
                && !SYNTAX_WORDS.contains(word.value())
                && !(before.is("as") || after.isRound() || after.is("."))
                && (declared || !hasRelations || before.is("."));
    }

    private static boolean isFoldedCall(Word function, Part arguments) {
        return !SYNTAX_CALLS.contains(function.value())
                && !TypeNames.isBuiltIn(function.value())
                && !Parts.any(arguments.inside(), (level, i) -> level.get(i).isName());
    }

    private void text(Text text, Part after) {
        words.add(text.value());
        if (text.value().strip().startsWith("-")) {
            excused.add("-");
        }
        // A renamed value must be declared under its new name, though the server still knows only the old one.
        if (after instanceof Cast cast
                && !cast.type().array()
                && vocabulary.renames().enumValues().containsKey(cast.type().name())) {
            needed.add(text.value());
        }
    }

    private void relation(Relation relation) {
        boolean bare = !relation.known() || withNames.contains(relation.name().name());
        String name = bare ? relation.name().name() : relation.name().sql();
        marks.add((relation.only() ? "only " : "") + name + " as " + unnumbered(relation.label()));
        words.add(relation.label());
        words.add(unnumbered(relation.label()));
    }

    private void call(Call call) {
        String name = call.routine().name();
        words.add(name);
        needed.add(name);
        List<SchemaObject> namesakes = vocabulary.futureRoutines(name);
        if (namesakes.stream()
                        .map(routine -> routine.id().arguments())
                        .distinct()
                        .count()
                < namesakes.size()) {
            marks.add("call " + call.routine());
        }
        List<TypeRef> types = Parts.split(call.arguments(), ",").stream()
                .map(Constants::typeOf)
                .flatMap(Optional::stream)
                .toList();
        ObjectId exact = ObjectId.routine(call.routine(), types);
        if (namesakes.size() > 1
                && types.size() == Parts.split(call.arguments(), ",").size()
                && vocabulary.future(exact) != null) {
            overloads.add(exact);
        }
    }

    private void group(Group group, List<Part> level, int index) {
        if (group.bracket() == Bracket.CASE) {
            marks.add("case");
        } else if (Windows.isDefinition(level, index)) {
            outline.add("window " + Windows.outline(group.parts()));
        } else if (Parts.at(level, index - 1).is("on")
                && Parts.at(level, index - 2).is("distinct")) {
            outline.add("distinct on " + Parts.split(group.parts(), ",").size());
        } else if (Exposure.isSubqueryTest(level, index)) {
            int left = Exposure.leftOfTest(level, index);
            List<List<Part>> values = Exposure.isRow(level, left)
                    ? Parts.split(level.get(left).inside(), ",")
                    : List.of(level.subList(0, Math.max(0, left + 1)));
            outline.add("test "
                    + values.stream()
                            .map(value -> lastName(value, value.size() - 1))
                            .toList());
        }
    }

    /** The name that a value ends in, casts and parentheses aside. */
    private static String lastName(List<Part> level, int index) {
        Part part = Parts.at(level, index);
        if (part instanceof Cast || part instanceof Collate) {
            return lastName(level, index - 1);
        } else if (part instanceof Word word) {
            return word.isName() ? word.value() : "";
        }
        boolean single = Parts.split(part.inside(), ",").size() == 1 && !Parts.isQuery(part.inside());
        return single && (part.isRound() || part instanceof Call)
                ? lastName(part.inside(), part.inside().size() - 1)
                : "";
    }

    /** The server numbers an alias that an outer query has too, and may have to cut it for that. */
    private static String unnumbered(String alias) {
        return Quoting.truncate(NUMBERED.matcher(alias).replaceFirst(""), Quoting.MAX_NAME_BYTES - 4);
    }
}
