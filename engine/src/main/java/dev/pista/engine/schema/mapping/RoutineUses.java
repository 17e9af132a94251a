package dev.pista.engine.schema.mapping;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.syntax.ColumnUse;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.QualifiedName;
import dev.pista.engine.text.syntax.Reference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the body of a routine in SQL or PL/pgSQL names. PostgreSQL tracks none of it if the body is a string. */
public final class RoutineUses extends QueryText {
    /**
     * A name in the body.
     *
     * @param meant the relation, type or routine that it stands for, or the columns: several after {@code USING}, or
     *     in a trigger function for several tables. A routine's id has no arguments
     * @param arguments how many a call has
     */
    public record Use(Token token, List<ObjectId> meant, int arguments) {}

    private static final Set<String> TAKE_RELATION = Set.of("nextval", "currval", "setval");

    private final Predicate<Name> isRoutine;

    /** The context comes from {@link #context}. */
    public RoutineUses(String body, Context context, Predicate<Name> isRoutine) {
        super(body, context);
        this.isRoutine = isRoutine;
    }

    public static boolean isReadable(Routine routine) {
        return routine.language().equals("sql") || routine.language().equals("plpgsql");
    }

    /**
     * Where a routine's body stands, with the rows that its triggers, parameters and variables hold.
     *
     * @param path counts unless the routine sets its own
     * @param triggered the tables whose triggers call it
     */
    public static Context context(
            Routine routine, String body, List<String> path, Collection<Name> triggered, Schema schema) {
        List<String> own = routine.settings().stream()
                .filter(setting -> setting.name().equals("search_path"))
                .map(Routine.Setting::values)
                .findFirst()
                .orElse(path);
        Predicate<Name> exists = name -> Stream.of(Kind.TABLE, Kind.VIEW, Kind.SEQUENCE, Kind.TYPE)
                .anyMatch(kind -> schema.has(ObjectId.of(kind, name)));
        List<ColumnUse.Row> rows = new ArrayList<>();
        triggered.forEach(table -> Stream.of("new", "old").forEach(label -> rows.add(row(label, table))));
        for (Parameter parameter : routine.parameters()) {
            if (!parameter.name().isEmpty()
                    && !parameter.type().array()
                    && exists.test(parameter.type().name())) {
                rows.add(row(parameter.name(), parameter.type().name()));
            }
        }
        boolean procedural = routine.language().equals("plpgsql");
        if (procedural) {
            Predicate<Name> findable = written -> written.schema().isEmpty()
                    ? own.stream().anyMatch(onPath -> exists.test(new Name(onPath, written.name())))
                    : exists.test(written);
            addVariables(Tokens.of(body), findable, rows);
        }
        return new Context(own, null, schema::get, exists, procedural, rows);
    }

    /** In the order of the text. */
    public List<Use> all() {
        List<Use> uses = new ArrayList<>();
        for (Reference reference : syntax.references()) {
            Token token = reference.name().last();
            Name written = Name.of(reference.name());
            switch (reference.role()) {
                case RELATION, TYPE ->
                    relationOrType(written).ifPresent(id -> uses.add(new Use(token, List.of(id), 0)));
                case ROUTINE ->
                    uses.add(new Use(
                            token,
                            List.of(ObjectId.of(Kind.ROUTINE, resolved(written, isRoutine))),
                            ((Node.Call) reference.node()).arguments().size()));
                case COLUMN -> use((Node.Column) reference.node()).ifPresent(use -> addColumn(use, uses));
                case COLLATION, OPERATOR -> {}
            }
        }
        List<Token> tokens = syntax.root().tokens();
        for (int at = 2; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            boolean isCast = at + 2 < tokens.size()
                    && tokens.get(at + 1).is("::")
                    && tokens.get(at + 2).is("regclass");
            if (token.type() == Token.Type.STRING
                    && (isCast || TAKE_RELATION.contains(tokens.get(at - 2).value()))) {
                QualifiedName.in(token.value())
                        .flatMap(written -> relationOrType(Name.of(written)))
                        .ifPresent(id -> uses.add(new Use(token, List.of(id), 0)));
            }
        }
        uses.sort(Comparator.comparingInt(use -> use.token().start()));
        return uses;
    }

    /** Whether it puts SQL together at run time, or could not be parsed, so that {@link #all} may lack some. */
    public boolean hidesSome() {
        return !syntax.dynamicSql().isEmpty() || syntax.problem().isPresent();
    }

    /**
     * The strings that hold the name as a word, if the body has dynamic SQL; and the name itself, if it could not be parsed.
     *
     * @param foreign whether it is in a language that is not read
     */
    public List<Token> hiddenMentions(String name, boolean foreign) {
        Pattern word = Pattern.compile(
                "(?<![\\p{L}\\p{N}_])" + Pattern.quote(name) + "(?![\\p{L}\\p{N}_])", Pattern.CASE_INSENSITIVE);
        boolean unread = foreign || syntax.problem().isPresent();
        return syntax.root().tokens().stream()
                .filter(token -> unread || (token.type() == Token.Type.STRING && hidesSome()))
                .filter(token -> word.matcher(token.value()).find())
                .toList();
    }

    /** Whether the bare name already stands for something that is no column, which a column of that name would clash with. */
    public boolean hasVariable(String name, Routine routine) {
        return routine.parameters().stream()
                        .anyMatch(parameter -> parameter.name().equals(name))
                || all(Node.Column.class).stream()
                        .filter(column -> column.name().parts().size() == 1
                                && column.name().name().equals(name))
                        .anyMatch(column -> use(column)
                                .filter(use -> !use.fields().isEmpty())
                                .isEmpty());
    }

    /** The fields of this name in records whose row type is not known, as in {@code r.total}. */
    public List<Token> unknownFields(String name) {
        return all(Node.Column.class).stream()
                .filter(column -> column.name().parts().size() == 2
                        && column.name().name().equals(name))
                .filter(column ->
                        use(column).filter(use -> use.rowQualifier() != null).isEmpty())
                .filter(column ->
                        use(column).filter(use -> !use.fields().isEmpty()).isEmpty())
                .map(column -> column.name().last())
                .toList();
    }

    /** The string constants with this value. */
    public List<Token> constants(String value) {
        return syntax.root().tokens().stream()
                .filter(token ->
                        token.type() == Token.Type.STRING && token.value().equals(value))
                .toList();
    }

    private void addColumn(ColumnUse use, List<Use> uses) {
        Token token = use.name().last();
        // What a subquery passes on under its own name is used where the subquery names it, unless a star did that.
        List<ObjectId> columns = use.origins().stream()
                .filter(origin -> origin.column().equals(token.value()))
                .map(origin -> ObjectId.member(Kind.COLUMN, relation(origin), origin.column()))
                .toList();
        if (!columns.isEmpty()) {
            uses.add(new Use(token, columns, 0));
        }
    }

    private Optional<ObjectId> relationOrType(Name written) {
        Name name = relation(written);
        return Stream.of(Kind.TABLE, Kind.VIEW, Kind.SEQUENCE, Kind.TYPE)
                .filter(kind -> find(kind, name) != null)
                .map(kind -> ObjectId.of(kind, name))
                .findFirst();
    }

    /** From {@code r orders%ROWTYPE}, {@code r orders}, {@code FOR r IN SELECT * FROM orders} and {@code SELECT * INTO r FROM orders}. */
    private static void addVariables(List<Token> tokens, Predicate<Name> isRelation, List<ColumnUse.Row> rows) {
        for (int at = 1; at + 2 < tokens.size(); at++) {
            int start = -1;
            if (tokens.get(at - 1).is("declare") || tokens.get(at - 1).is(";")) {
                start = at + 1;
            } else if (tokens.get(at - 1).is("for") && follows(tokens, at + 1, "in", "select", "*", "from")) {
                start = at + 5;
            } else if (follows(tokens, at - 3, "select", "*", "into")
                    || follows(tokens, at - 4, "select", "*", "into", "strict")) {
                start = tokens.get(at + 1).is("from") ? at + 2 : -1;
            }
            if (start < 0
                    || start + 1 >= tokens.size()
                    || !tokens.get(at).isName()
                    || !tokens.get(start).isName()) {
                continue;
            }
            int end = tokens.get(start + 1).is(".") && start + 3 < tokens.size() ? start + 2 : start;
            Name type = new Name(
                    end > start ? tokens.get(start).value() : "",
                    tokens.get(end).value());
            boolean declares = start > at + 1
                    || follows(tokens, end + 1, "%", "rowtype")
                    || Stream.of(";", ":=", "=", "default", "not").anyMatch(tokens.get(end + 1)::is);
            boolean isCommand =
                    Stream.of("truncate", "analyze", "lock", "return", "table").anyMatch(tokens.get(at)::is);
            if (declares && !isCommand && isRelation.test(type)) {
                rows.add(row(tokens.get(at).value(), type));
            }
        }
    }

    private static boolean follows(List<Token> tokens, int start, String... words) {
        for (int i = 0; i < words.length; i++) {
            if (start < 0
                    || start + i >= tokens.size()
                    || !tokens.get(start + i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    private static ColumnUse.Row row(String label, Name relation) {
        return new ColumnUse.Row(label, relation.schema(), relation.name(), false);
    }
}
