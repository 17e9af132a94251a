package dev.pista.engine.workflow.edit;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.workflow.edit.Completions.Proposal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statement around a caret, which tells whether a type, a relation, a column or a keyword comes next. */
final class CompletionPlace {
    private static final Set<String> BEFORE_RELATION =
            Set.of("references", "from", "join", "table", "into", "only", "like", "of");
    private static final Set<String> BEFORE_TYPE = Set.of("::", "type", "returns", "setof");
    private static final Set<String> BEFORE_COLUMN_NAME = Set.of("(", ",", "add", "column");
    private static final Token NOTHING = new Token(Token.Type.INVALID, "", 0, 0);

    private final Schema known;
    private final List<Token> before;
    private final List<Token> statement = new ArrayList<>();
    private final boolean lowerCase;

    /** The word that is being typed, between the two offsets, is left out. */
    CompletionPlace(String text, int start, int caret, Schema known) {
        this.known = known;
        List<Token> earlier = Tokens.of(text.substring(0, start));
        int first = earlier.size();
        while (first > 0 && !earlier.get(first - 1).is(";")) {
            first--;
        }
        before = earlier.subList(first, earlier.size());
        statement.addAll(before);
        Tokens.of(text.substring(caret)).stream()
                .takeWhile(token -> !token.is(";"))
                .forEach(statement::add);
        lowerCase = !before.isEmpty()
                && Character.isLowerCase(text.charAt(before.get(0).start()));
    }

    /** The likeliest first. */
    Stream<Proposal> proposals() {
        if (before.isEmpty()) {
            return keywords().filter(phrase -> phrase.text().matches("(CREATE|ALTER|COMMENT|GRANT|REVOKE).*"));
        }
        if (back(1).is(".")) {
            return members(back(2).value());
        }
        if (isAnyOf(back(1), BEFORE_TYPE) || followsNewColumn()) {
            return types();
        }
        if (isAnyOf(back(1), BEFORE_RELATION)) {
            return relations();
        }
        if (back(1).is("on") && !isTableDefinition()) {
            return all(relations(), columnsInStatement(), keywords());
        }
        Optional<Table> listed = tableOfOpenList();
        if (listed.isPresent()) {
            return all(columns(listed.get()), keywords());
        }
        boolean expectsValue = back(1).type() == Token.Type.SYMBOL && !back(1).is(")");
        return expectsValue || back(1).is("select") || back(1).is("where")
                ? all(columnsInStatement(), keywords(), routines())
                : all(keywords(), columnsInStatement(), routines(), types());
    }

    private boolean followsNewColumn() {
        boolean declares = isTableDefinition()
                || statement.stream().limit(4).anyMatch(token -> token.is("type") || token.is("function"));
        boolean isName =
                back(1).isName() && !(back(1).type() == Token.Type.WORD && Keywords.isReserved(back(1).value()));
        return declares
                && isName
                && !back(1).is("add")
                && isAnyOf(back(2), BEFORE_COLUMN_NAME)
                && openParentheses().size() <= 1;
    }

    private boolean isTableDefinition() {
        return statement.stream().limit(3).anyMatch(token -> token.is("table"));
    }

    /** The table whose columns are being listed, as in {@code REFERENCES users (} or {@code ON users USING gin (}. */
    private Optional<Table> tableOfOpenList() {
        Integer open = openParentheses().peek();
        if (open == null) {
            return Optional.empty();
        }
        int name = at(open - 2).is("using") ? open - 3 : open - 1;
        int keyword = at(name - 1).is(".") ? name - 3 : name - 1;
        return isAnyOf(at(keyword), Set.of("references", "on", "only", "into")) ? tableAt(name) : Optional.empty();
    }

    private Deque<Integer> openParentheses() {
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < before.size(); i++) {
            if (before.get(i).is("(")) {
                open.push(i);
            } else if (before.get(i).is(")")) {
                open.poll();
            }
        }
        return open;
    }

    /** What follows a name and a dot: the objects of a schema, or the columns of a table or of its alias. */
    private Stream<Proposal> members(String qualifier) {
        Stream<Table> tables = IntStream.range(0, statement.size())
                .filter(i ->
                        statement.get(i).isName() && statement.get(i).value().equals(qualifier))
                .mapToObj(i -> tableAt(i)
                        .or(() -> at(i + 1).is(".")
                                ? Optional.empty()
                                : tableAt(at(i - 1).is("as") ? i - 2 : i - 1)))
                .flatMap(Optional::stream);
        Stream<Proposal> inSchema = known.objects().stream()
                .filter(object -> object.id().schema().equals(qualifier)
                        && !(object instanceof TableMember)
                        && !object.id().isMember())
                .map(object -> new Proposal(
                        quote(object.id().name()), object.id().kind().label()));
        return all(tables.flatMap(CompletionPlace::columns), inSchema);
    }

    private Stream<Proposal> columnsInStatement() {
        return IntStream.range(0, statement.size())
                .mapToObj(this::tableAt)
                .flatMap(Optional::stream)
                .flatMap(CompletionPlace::columns);
    }

    private Optional<Table> tableAt(int index) {
        if (!at(index).isName()) {
            return Optional.empty();
        }
        String name = at(index).value();
        Table exact = known.table(new Name(at(index - 1).is(".") ? at(index - 2).value() : "public", name));
        if (exact != null || at(index - 1).is(".") || Keywords.isReserved(name)) {
            return Optional.ofNullable(exact);
        }
        return known.objects().stream()
                .filter(object ->
                        object instanceof Table table && table.name().name().equals(name))
                .map(Table.class::cast)
                .findFirst();
    }

    private static Stream<Proposal> columns(Table table) {
        return table.columns().stream()
                .map(column -> new Proposal(quote(column.name()), column.type().sql()));
    }

    private Stream<Proposal> relations() {
        return all(named(Table.class), named(View.class));
    }

    private Stream<Proposal> routines() {
        return named(Routine.class);
    }

    private Stream<Proposal> types() {
        return all(named(UserType.class), SchemaWords.TYPES.stream().map(type -> new Proposal(type, "type")));
    }

    private Stream<Proposal> keywords() {
        return SchemaWords.PHRASES.stream()
                .map(phrase -> new Proposal(lowerCase ? phrase.toLowerCase(Locale.ROOT) : phrase, "keyword"));
    }

    private Stream<Proposal> named(Class<? extends SchemaObject> type) {
        return known.all(type).stream()
                .map(SchemaObject::id)
                .sorted()
                .map(id -> new Proposal(
                        id.schema().equals("public")
                                ? quote(id.name())
                                : id.qualifiedName().sql(),
                        id.kind().label()));
    }

    private Token back(int distance) {
        return at(before.size() - distance);
    }

    private Token at(int index) {
        return index >= 0 && index < statement.size() ? statement.get(index) : NOTHING;
    }

    private static boolean isAnyOf(Token token, Set<String> words) {
        return token.is(token.value()) && words.contains(token.value());
    }

    @SafeVarargs
    private static Stream<Proposal> all(Stream<Proposal>... parts) {
        Stream<Proposal> all = Stream.empty();
        for (Stream<Proposal> part : parts) {
            all = Stream.concat(all, part);
        }
        return all;
    }
}
