package dev.pista.engine.parse.draft;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.model.Column;
import dev.pista.engine.model.Domain;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Parameter;
import dev.pista.engine.model.Renames;
import dev.pista.engine.model.Routine;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.model.View;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Carries one rename through one expression or query. Where it cannot tell what a word means, that is a mistake. */
final class QueryRenamer {
    /** The keywords that may name a column too, and so would pass for the end of an operand. */
    private static final Set<String> BEFORE_OPERAND =
            Set.of("by", "between", "escape", "zone", "set", "return", "passing");

    private static final Set<String> TAKE_RELATION = Set.of("nextval", "currval", "setval");
    private static final Set<String> TAKE_CONFIGURATION = Set.of(
            "to_tsvector", "to_tsquery", "plainto_tsquery", "phraseto_tsquery", "websearch_to_tsquery", "ts_headline");
    /** What may stand between a column and a constant that it is compared with. */
    private static final Set<String> COMPARING = Set.of(
            "=",
            "<>",
            "!=",
            "<",
            ">",
            "<=",
            ">=",
            "@>",
            "<@",
            "&&",
            "(",
            "[",
            ",",
            "in",
            "not",
            "any",
            "all",
            "array",
            "is",
            "distinct",
            "from",
            "between");

    /**
     * Where a text stands.
     *
     * @param table the one whose columns it may use without a {@code FROM}
     * @param yields the types that its value, or its values, are converted to
     */
    record Context(
            ObjectId user, List<String> path, @Nullable Name table, List<TypeRef> yields) {
        Context yielding(List<TypeRef> types) {
            return new Context(user, path, table, types);
        }
    }

    private record Edit(int end, String text) {}

    private final Draft draft;
    private final String sql;
    private final Context context;
    private final List<Token> tokens;
    private final QueryScopes scopes;
    /** By the first token that each replaces. */
    private final TreeMap<Integer, Edit> edits = new TreeMap<>();

    QueryRenamer(Draft draft, String sql, Context context) {
        this.draft = draft;
        this.sql = sql;
        this.context = context;
        tokens = Tokens.of(sql);
        scopes = new QueryScopes(tokens, context.table(), this::relation);
    }

    /** The text after the renames of one statement, which is about the subject. */
    Expression renamed(Renames renames, ObjectId subject) {
        renames.enumValues().forEach((type, values) -> values.forEach((from, to) -> renameValue(type, from, to)));
        if (subject.kind() == Kind.COLUMN) {
            renameColumn(renames, subject);
        } else {
            renames.objects().forEach(this::renameObject);
        }
        return edited();
    }

    /** The query with another name for one column of its result. */
    Expression withResultRenamed(String from, String to) {
        QueryScopes.Scope scope = scopes.result();
        for (QueryScopes.Item item : scope == null ? List.<QueryScopes.Item>of() : scope.items) {
            int last = item.end() - 1;
            List<String> starred = is(last, "*") ? expansion(item, requireNonNull(scope), from, from, to) : List.of();
            if (!starred.isEmpty()) {
                edits.put(item.start(), new Edit(item.end(), String.join(", ", starred)));
                return edited();
            } else if (is(last, ")") ? named(item.start(), from) && is(item.start() + 1, "(") : named(last, from)) {
                boolean isAlias = last > item.start() && tokens.get(last).isName() && !is(last - 1, ".", "::");
                replace(last, isAlias ? name(to) : written(last) + " AS " + name(to));
                for (int i = requireNonNull(scope).orderBy; i < tokens.size(); i++) {
                    if (named(i, from) && isWholeSortKey(i) && (isAlias || is(last, ")"))) {
                        replace(i, name(to));
                    }
                }
                return edited();
            }
        }
        throw unsure("which of its columns is " + quote(from));
    }

    private void renameObject(ObjectId old, ObjectId renamed) {
        Name from = old.qualifiedName();
        Name to = renamed.qualifiedName();
        Kind kind = old.kind();
        boolean isRelation = kind == Kind.TABLE || kind == Kind.VIEW || kind == Kind.SEQUENCE || kind == Kind.INDEX;
        if (isRelation) {
            renameRelation(from, to);
        }
        for (int i = 0; i < tokens.size(); i++) {
            int start = is(i - 1, ".") && i > 1 ? i - 2 : i;
            if (tokens.get(i).type() == Token.Type.STRING) {
                renameInConstant(i, isRelation ? Kind.TABLE : kind, old, to);
            } else if (named(i, from.name())
                    && !is(i + 1, ".")
                    && !scopes.namesRelation(i)
                    && stands(kind, start, i)
                    && means(new Name(start < i ? tokens.get(start).value() : "", from.name()), old)) {
                if (kind == Kind.ROUTINE && !takes(old, i)) {
                    continue;
                } else if (kind == Kind.ROUTINE && takesAnother(old, i)) {
                    throw unsure("which " + from + " it calls");
                }
                boolean keepsResultName = kind == Kind.ROUTINE && isWholeItem(start, Tokens.find(tokens, ")", i + 2));
                edits.put(
                        start,
                        new Edit(i + 1, spelt(to, start < i || !from.schema().equals(to.schema()))));
                if (keepsResultName && !from.name().equals(to.name())) {
                    replace(Tokens.find(tokens, ")", i + 2), ") AS " + name(from.name()));
                }
            }
        }
    }

    /** Whether the name between two tokens is where one of this kind would be. */
    private boolean stands(Kind kind, int start, int last) {
        return switch (kind) {
            case ROUTINE -> is(last + 1, "(") && !is(start - 1, "::", "as");
            case COLLATION -> is(start - 1, "collate");
            case TYPE, TABLE, VIEW ->
                is(start - 1, "::")
                        || (is(start - 1, "as") && isInside(start, "cast"))
                        || (last + 1 < tokens.size() && tokens.get(last + 1).type() == Token.Type.STRING);
            default -> false;
        };
    }

    private boolean takesAnother(ObjectId routine, int call) {
        return draft.overloads(routine.qualifiedName()).stream()
                .anyMatch(other -> !other.equals(routine) && takes(other, call));
    }

    /** Whether the routine can be called with as many arguments as the call has. */
    private boolean takes(ObjectId id, int call) {
        if (!(draft.find(id) instanceof Routine routine)) {
            return true;
        }
        int given = Tokens.split(Tokens.enclosed(tokens, call), ",").size();
        List<Parameter> inputs =
                routine.parameters().stream().filter(Parameter::isInput).toList();
        return given
                        >= inputs.stream()
                                .filter(input -> input.defaultValue() == null)
                                .count()
                && (given <= inputs.size()
                        || inputs.stream().anyMatch(input -> input.mode() == Parameter.Mode.VARIADIC));
    }

    private void renameRelation(Name from, Name to) {
        boolean moves = !from.schema().equals(to.schema());
        scopes.all().stream()
                .flatMap(scope -> scope.sources.stream())
                .filter(source -> from.equals(source.relation()) && source.start() >= 0)
                .forEach(source -> edits.put(
                        source.start(), new Edit(source.end(), spelt(to, moves || source.end() > source.start() + 1))));
        for (int i = 0; i < tokens.size(); i++) {
            boolean qualified = is(i - 1, ".") && named(i - 2, from.schema()) && is(i + 1, ".");
            boolean wholeRow = !is(i + 1, ".") && mayBeColumn(i) && !is(i - 1, ".") && owner(i).isEmpty();
            if (named(i, from.name())
                    && !scopes.namesRelation(i)
                    && (qualified || wholeRow || (is(i + 1, ".") && !is(i - 1, ".")))
                    && scopes.labelled(from.name(), i)
                            .filter(source -> !source.aliased() && from.equals(source.relation()))
                            .isPresent()) {
                if (!from.name().equals(to.name())
                        && scopes.labelled(to.name(), i).isPresent()) {
                    throw unsure("how to tell the new name from an alias");
                }
                edits.put(qualified ? i - 2 : i, new Edit(i + 1, spelt(to, qualified)));
            }
        }
    }

    /** As in {@code nextval('s')} and {@code 't'::regclass}. */
    private void renameInConstant(int at, Kind kind, ObjectId old, Name to) {
        int type = is(at + 2, "pg_catalog") ? at + 4 : at + 2;
        String cast = is(at + 1, "::", "as") && type < tokens.size()
                ? tokens.get(type).value()
                : "";
        String function = is(at - 1, "(") && at > 1 && !cast.equals("text")
                ? tokens.get(at - 2).value()
                : "";
        boolean holdsName = switch (kind) {
            case TABLE -> cast.equals("regclass") || TAKE_RELATION.contains(function);
            case TYPE -> cast.equals("regtype");
            case ROUTINE -> cast.equals("regproc");
            case TEXT_SEARCH_CONFIGURATION ->
                cast.equals("regconfig") || (TAKE_CONFIGURATION.contains(function) && is(at + 1, ","));
            case TEXT_SEARCH_DICTIONARY -> cast.equals("regdictionary");
            default -> false;
        };
        List<Token> parts = holdsName ? Tokens.of(tokens.get(at).value()) : List.of();
        int size = parts.size();
        if (size > 0
                && means(
                        new Name(
                                size > 2 ? parts.get(size - 3).value() : "",
                                parts.get(size - 1).value()),
                        old)) {
            replace(at, literal(spelt(to, true)));
        }
    }

    private void renameColumn(Renames renames, ObjectId column) {
        String from = column.name();
        String to = renames.apply(column).name();
        Predicate<QueryScopes.Source> isRenamed = source -> source.relation() != null
                && !renames.column(source.relation(), from).equals(from);
        for (QueryScopes.Scope scope : scopes.all()) {
            for (QueryScopes.Item item : scope.items) {
                boolean isStar = is(item.end() - 1, "*") && !isInside(item.start(), "exists");
                if (isStar && starred(item, scope).stream().anyMatch(isRenamed)) {
                    List<String> columns = expansion(item, scope, from, to, from);
                    if (columns.isEmpty()) {
                        throw unsure("which columns its * stands for");
                    }
                    edits.put(item.start(), new Edit(item.end(), String.join(", ", columns)));
                }
            }
            if (scope.sources.stream()
                    .anyMatch(source -> isRenamed.test(source)
                            && source.start() >= 0
                            && (is(source.start() - 1, "table")
                                    || tokens.stream().anyMatch(token -> token.is("natural"))))) {
                throw unsure("which columns it reads");
            }
        }
        boolean isAttribute = draft.find(ObjectId.of(Kind.TYPE, column.parentName())) != null;
        for (int i = 0; i < tokens.size(); i++) {
            if (!named(i, from) || !mayBeColumn(i)) {
                continue;
            }
            boolean isField = is(i - 1, ".") && is(i - 2, ")");
            if (isField
                    ? isAttribute && isFieldOf(i, column.parentName())
                    : owner(i).filter(isRenamed).isPresent()) {
                int start = isField
                        ? opening(i - 2)
                        : is(i - 3, ".") && is(i - 1, ".") ? i - 4 : is(i - 1, ".") ? i - 2 : i;
                if (isInside(i, "using") && scopes.at(i).sources.stream().anyMatch(source -> source.start() >= 0)) {
                    throw unsure("how to write its USING");
                }
                // A column of the result keeps its name.
                replace(i, name(to) + (isWholeItem(start, i) ? " AS " + name(from) : ""));
            }
        }
    }

    private boolean isFieldOf(int at, Name type) {
        return typeOf(at - 3).map(found -> base(found).equals(type)).orElse(true);
    }

    private List<QueryScopes.Source> starred(QueryScopes.Item item, QueryScopes.Scope scope) {
        int star = item.end() - 1;
        return is(star - 1, ".")
                ? scopes.labelled(tokens.get(star - 2).value(), star).stream().toList()
                : scope.sources;
    }

    /** The columns that a star stands for, one of them read and shown under the given names; none if they are not known. */
    private List<String> expansion(
            QueryScopes.Item item, QueryScopes.Scope scope, String column, String read, String shown) {
        List<String> columns = new ArrayList<>();
        int found = 0;
        for (QueryScopes.Source source : starred(item, scope)) {
            if (!(table(source) instanceof Table table)
                    || (!is(item.end() - 2, ".") && tokens.stream().anyMatch(token -> token.is("using")))) {
                return List.of();
            }
            for (Column each : table.columns()) {
                boolean isIt = each.name().equals(column);
                found += isIt ? 1 : 0;
                columns.add(
                        name(source.label()) + "." + (isIt ? name(read) + " AS " + name(shown) : name(each.name())));
            }
        }
        return found == 1 ? columns : List.of();
    }

    private boolean mayBeColumn(int at) {
        Token token = tokens.get(at);
        boolean isTypeOfConstant = at + 1 < tokens.size() && tokens.get(at + 1).type() == Token.Type.STRING;
        if (!token.isName()
                || scopes.namesRelation(at)
                || is(at + 1, "(", ".", "=>", ":=")
                || isTypeOfConstant
                || is(at - 1, "as", "::", "collate")
                || (is(at - 1, "(") && is(at - 2, "extract"))
                || (is(at - 1, ".") && is(at - 3, "::"))
                || (token.type() == Token.Type.WORD && !is(at - 1, ".") && Keywords.isReserved(token.value()))) {
            return false;
        } else if (at == 0) {
            return true;
        }
        Token before = tokens.get(at - 1);
        if (before.is(")")) {
            return scopes.at(at).items.stream().anyMatch(item -> item.start() == at);
        } else if (before.type() == Token.Type.WORD) {
            return (Keywords.isReserved(before.value()) && !is(at - 1, "end", "null", "true", "false", "with"))
                    || BEFORE_OPERAND.contains(before.value());
        }
        return before.type() == Token.Type.SYMBOL && !before.is("]");
    }

    /** What the column at a token belongs to, if that is known. */
    private Optional<QueryScopes.Source> owner(int at) {
        if (is(at - 1, ".")) {
            return at > 1 ? scopes.labelled(tokens.get(at - 2).value(), at) : Optional.empty();
        }
        String column = tokens.get(at).value();
        QueryScopes.Scope own = scopes.at(at);
        if (at > own.orderBy
                && isWholeSortKey(at)
                && own.items.stream().anyMatch(item -> named(item.end() - 1, column) && is(item.end() - 2, "as"))) {
            return Optional.empty();
        }
        for (QueryScopes.Scope scope = own; scope != null; scope = scope.outer) {
            Optional<QueryScopes.Source> found =
                    scope.sources.stream().filter(source -> has(source, column)).findFirst();
            // A bare name beside a subquery is taken to be one of the subquery's own.
            if (found.isPresent() || scope.sources.stream().anyMatch(source -> table(source) == null)) {
                return found;
            }
        }
        return Optional.empty();
    }

    private boolean has(QueryScopes.Source source, String column) {
        SchemaObject relation = table(source);
        if (relation instanceof View view) {
            return view.columnNames().contains(column)
                    || new QueryRenamer(draft, view.query().sql(), context).showsResult(column);
        }
        return relation instanceof Table table && table.column(column).isPresent();
    }

    private boolean showsResult(String column) {
        QueryScopes.Scope scope = scopes.result();
        return scope != null
                && scope.items.stream()
                        .anyMatch(item -> is(item.end() - 1, "*")
                                ? starred(item, scope).stream()
                                        .anyMatch(source -> table(source) instanceof Table table
                                                && table.column(column).isPresent())
                                : named(is(item.end() - 1, ")") ? item.start() : item.end() - 1, column));
    }

    private @Nullable SchemaObject table(QueryScopes.Source source) {
        ObjectId holder = source.relation() == null ? null : draft.names().holder(source.relation());
        return holder == null ? null : draft.find(holder);
    }

    private void renameValue(Name type, String from, String to) {
        Pattern element = Pattern.compile("(?<=[{,])\\s*(\"?)" + Pattern.quote(from) + "\\1\\s*(?=[,}])");
        for (int i = 0; i < tokens.size(); i++) {
            String value = tokens.get(i).value();
            boolean isArray = value.startsWith("{") && element.matcher(value).find();
            if (tokens.get(i).type() == Token.Type.STRING && (isArray || value.equals(from)) && isOfType(i, type)) {
                String quoted = '"' + to.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
                replace(i, literal(isArray ? element.matcher(value).replaceAll(Matcher.quoteReplacement(quoted)) : to));
            }
        }
    }

    /** Whether the server takes a constant to be of the enum: by its cast, by what it is compared with, or by its use. */
    private boolean isOfType(int at, Name type) {
        if (is(at + 1, "::") || (is(at + 1, "as") && isInside(at, "cast"))) {
            return castType(at + 2).equals(type);
        }
        int before = at - 1;
        while (before >= 0 && (tokens.get(before).type() == Token.Type.STRING || isComparing(before))) {
            before--;
        }
        if (is(at - 1, "when") && !isComparing(at + 1)) {
            before = IntStream.range(0, at).filter(i -> is(i, "case")).max().orElse(-1) + 1;
            before += is(before + 1, ".") ? 2 : 0;
        }
        int after = is(at + 3, ".") ? at + 4 : at + 2;
        Optional<TypeRef> compared = is(at + 1, "=", "<>", "!=", "<", ">", "<=", ">=")
                ? typeOf(after)
                : is(at - 1, ",") && isWholeItem(at, at) ? Optional.empty() : typeOf(before);
        if (compared.isPresent()) {
            return base(compared.get()).equals(type);
        } else if (is(before - 1, "::")) {
            return castType(before).equals(type);
        } else if (!context.yields().isEmpty()
                && (before < 0 || is(before, "value", "values", "to", "then", "else", "return"))) {
            return context.yields().stream().anyMatch(yielded -> base(yielded).equals(type));
        }
        boolean seesEnum = scopes.all().stream()
                .flatMap(scope -> scope.sources.stream())
                .map(this::table)
                .anyMatch(relation -> relation instanceof View
                        || (relation instanceof Table table
                                && table.columns().stream()
                                        .anyMatch(column -> base(column.type()).equals(type))));
        if (seesEnum) {
            throw unsure("whether " + literal(tokens.get(at).value()) + " is a value of " + type);
        }
        return false;
    }

    private boolean isComparing(int at) {
        return at < tokens.size()
                && tokens.get(at).type() != Token.Type.QUOTED_NAME
                && COMPARING.contains(tokens.get(at).value());
    }

    private Name castType(int at) {
        Name written = is(at + 1, ".") && at + 2 < tokens.size()
                ? new Name(tokens.get(at).value(), tokens.get(at + 2).value())
                : Name.bare(at < tokens.size() ? tokens.get(at).value() : "");
        return base(TypeRef.of(resolved(written, name -> draft.find(ObjectId.of(Kind.TYPE, name)) != null)));
    }

    private Optional<TypeRef> typeOf(int at) {
        if (at < 0 || at >= tokens.size() || !mayBeColumn(at)) {
            return Optional.empty();
        }
        return owner(at)
                .flatMap(source -> table(source) instanceof Table table
                        ? table.column(tokens.get(at).value())
                        : Optional.empty())
                .map(Column::type);
    }

    private Name base(TypeRef type) {
        Name name = type.name();
        Set<Name> seen = new HashSet<>();
        while (seen.add(name) && draft.find(ObjectId.of(Kind.TYPE, name)) instanceof Domain domain) {
            name = domain.base().name();
        }
        return name;
    }

    private Name relation(Name written) {
        return resolved(written, name -> draft.names().holder(name) != null);
    }

    private boolean means(Name written, ObjectId id) {
        return resolved(
                        written,
                        name -> name.equals(id.qualifiedName())
                                || draft.find(new ObjectId(
                                                id.kind(), name.schema(), id.parent(), name.name(), id.arguments()))
                                        != null)
                .equals(id.qualifiedName());
    }

    private Name resolved(Name written, Predicate<Name> exists) {
        return !written.schema().isEmpty()
                ? written
                : context.path().stream()
                        .map(schema -> new Name(schema, written.name()))
                        .filter(exists)
                        .findFirst()
                        .orElse(written);
    }

    private boolean isWholeItem(int start, int last) {
        return scopes.at(start).items.contains(new QueryScopes.Item(start, last + 1));
    }

    private boolean isWholeSortKey(int at) {
        return is(at - 1, "by", ",")
                && (at + 1 == tokens.size()
                        || is(at + 1, ",", ")", "asc", "desc", "nulls", "limit", "offset", "fetch"));
    }

    /** Whether the nearest parentheses around a token follow this keyword. */
    private boolean isInside(int at, String keyword) {
        return is(opening(at) - 1, keyword);
    }

    /** The parenthesis that is open at a token; -1 if there is none. */
    private int opening(int at) {
        int depth = 0;
        for (int i = at - 1; i >= 0; i--) {
            depth += is(i, ")") ? 1 : is(i, "(") ? -1 : 0;
            if (depth < 0) {
                return i;
            }
        }
        return -1;
    }

    private Mistake unsure(String what) {
        return new Mistake("cannot follow this rename in " + context.user() + ", since it is not clear " + what
                + "; declare the new name under -- pista:renamed-from, or use pista import");
    }

    private boolean named(int at, String name) {
        return at >= 0
                && at < tokens.size()
                && tokens.get(at).isName()
                && tokens.get(at).value().equals(name);
    }

    private boolean is(int at, String... wordsOrSymbols) {
        return scopes.is(at, wordsOrSymbols);
    }

    private String written(int at) {
        return sql.substring(tokens.get(at).start(), tokens.get(at).end());
    }

    private static String name(String name) {
        return Quoting.quoteLikeServer(name);
    }

    private static String spelt(Name name, boolean qualified) {
        return (qualified ? name(name.schema()) + "." : "") + name(name.name());
    }

    private void replace(int at, String text) {
        edits.put(at, new Edit(at + 1, text));
    }

    private Expression edited() {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (Map.Entry<Integer, Edit> edit : edits.entrySet()) {
            int start = tokens.get(edit.getKey()).start();
            if (start >= copied) {
                result.append(sql, copied, start).append(edit.getValue().text());
                copied = tokens.get(edit.getValue().end() - 1).end();
            }
        }
        return new Expression(result.append(sql, copied, sql.length()).toString());
    }
}
