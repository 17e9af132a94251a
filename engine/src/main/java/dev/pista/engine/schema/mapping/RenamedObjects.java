package dev.pista.engine.schema.mapping;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.ColumnUse;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.QualifiedName;
import dev.pista.engine.text.syntax.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a text the new name of a relation, type, routine or other object that stands alone. */
public final class RenamedObjects extends QueryText {
    private static final Set<Kind> RELATIONS = Set.of(Kind.TABLE, Kind.VIEW, Kind.SEQUENCE, Kind.INDEX);
    private static final Set<String> TAKE_RELATION = Set.of("nextval", "currval", "setval");
    private static final Set<String> TAKE_CONFIGURATION = Set.of(
            "to_tsvector", "to_tsquery", "plainto_tsquery", "phraseto_tsquery", "websearch_to_tsquery", "ts_headline");

    private final ObjectId old;
    private final Name from;
    private final Name to;

    public RenamedObjects(String sql, Context context, ObjectId old, Name to) {
        super(sql, context);
        this.old = old;
        this.to = to;
        from = old.qualifiedName();
    }

    /** The predicate tells whether a call by the routine's name means it, rather than an overload. */
    public List<TextEdit> edits(Predicate<Node.Call> callsIt) {
        for (Reference reference : syntax.references()) {
            boolean stands = switch (reference.role()) {
                case ROUTINE -> old.kind() == Kind.ROUTINE;
                case COLLATION -> old.kind() == Kind.COLLATION;
                case TYPE -> Set.of(Kind.TYPE, Kind.TABLE, Kind.VIEW).contains(old.kind());
                default -> false;
            };
            if (stands
                    && means(reference.name())
                    && (!(reference.node() instanceof Node.Call call) || callsIt.test(call))) {
                rename(reference.name().parts(), false);
            }
        }
        if (RELATIONS.contains(old.kind())) {
            renameRelation();
        }
        for (int at = 0; at < syntax.root().tokens().size(); at++) {
            Token constant = token(at);
            if (constant.type() == Token.Type.STRING && holdsName(at)) {
                QualifiedName.in(constant.value())
                        .filter(this::means)
                        .ifPresent(written -> replace(
                                constant,
                                constant,
                                Quoting.literal(spelt(written.parts().size() > 1 || !isReachable()))));
            }
        }
        return from.name().equals(to.name()) ? edits : keepingResults(from.name());
    }

    /** The schema may have the new name already. */
    @Override
    @Nullable
    List<String> columns(String schema, String relation) {
        List<String> columns = super.columns(schema, relation);
        return columns == null && relation(new Name(schema, relation)).equals(from)
                ? super.columns(to.schema(), to.name())
                : columns;
    }

    private void renameRelation() {
        List<List<Token>> qualifiers = new ArrayList<>();
        for (Node.Column column : all(Node.Column.class)) {
            List<Token> parts = column.name().parts();
            QualifiedName row = new QualifiedName(parts.subList(0, Math.max(1, parts.size() - 1)));
            if (row.name().equals(from.name())
                    && use(column)
                            .map(ColumnUse::row)
                            .filter(named -> row.parts().size() > 1
                                    ? means(row)
                                    : relation(named).equals(from))
                            .isPresent()) {
                qualifiers.add(row.parts());
            }
        }
        // If the query has the new name for something else, the old one stays as an alias.
        boolean taken = !from.name().equals(to.name())
                && Stream.concat(
                                all(Node.Alias.class).stream().map(Node.Alias::name),
                                all(Node.Relation.class).stream()
                                        .filter(other -> other.alias() == null)
                                        .map(other -> other.name().name()))
                        .anyMatch(to.name()::equals);
        if (taken && !qualifiers.isEmpty() && from.equals(context.table())) {
            throw new Unclear("how to tell the new name from an alias");
        }
        for (Reference reference : syntax.references(Reference.Role.RELATION)) {
            if (relation(Name.of(reference.name())).equals(from)) {
                rename(reference.name().parts(), taken);
                if (taken
                        && !qualifiers.isEmpty()
                        && reference.node().children().isEmpty()) {
                    label(reference.node(), from.name());
                }
            }
        }
        qualifiers.forEach(parts -> replace(
                parts.get(0), parts.get(parts.size() - 1), taken ? name(from.name()) : spelt(parts.size() > 1)));
    }

    private void rename(List<Token> parts, boolean qualify) {
        Token last = parts.get(parts.size() - 1);
        boolean whole = !from.schema().equals(to.schema()) || (parts.size() == 1 && (qualify || !isReachable()));
        replace(whole ? parts.get(0) : last, last, spelt(whole));
    }

    /** As in {@code nextval('s')} and {@code 't'::regclass}. It goes by tokens, since the text may be DDL. */
    private boolean holdsName(int at) {
        String cast = token(at + 1).is("::") || token(at + 1).is("as")
                ? token(token(at + 2).is("pg_catalog") ? at + 4 : at + 2).value()
                : "";
        String function =
                token(at - 1).is("(") && !cast.equals("text") ? token(at - 2).value() : "";
        return switch (old.kind()) {
            case TYPE -> cast.equals("regtype");
            case ROUTINE -> cast.equals("regproc");
            case TEXT_SEARCH_CONFIGURATION ->
                cast.equals("regconfig")
                        || (TAKE_CONFIGURATION.contains(function)
                                && token(at + 1).is(","));
            case TEXT_SEARCH_DICTIONARY -> cast.equals("regdictionary");
            default -> RELATIONS.contains(old.kind()) && (cast.equals("regclass") || TAKE_RELATION.contains(function));
        };
    }

    private Token token(int at) {
        List<Token> tokens = syntax.root().tokens();
        return tokens.get(Math.max(0, Math.min(at, tokens.size() - 1)));
    }

    private boolean means(QualifiedName written) {
        return finds(Name.of(written), from);
    }

    /** Whether the search path finds it by its new name. */
    private boolean isReachable() {
        return from.schema().equals(to.schema()) && finds(Name.bare(to.name()), to);
    }

    private boolean finds(Name written, Name wanted) {
        Predicate<Name> exists = RELATIONS.contains(old.kind())
                ? context.exists()
                : name -> context.objects()
                                .apply(new ObjectId(
                                        old.kind(), name.schema(), old.parent(), name.name(), old.arguments()))
                        != null;
        return resolved(written, exists.or(wanted::equals)).equals(wanted);
    }

    private String spelt(boolean qualified) {
        return (qualified ? name(to.schema()) + "." : "") + name(to.name());
    }
}
