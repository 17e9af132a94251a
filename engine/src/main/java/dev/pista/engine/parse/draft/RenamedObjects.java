package dev.pista.engine.parse.draft;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Routine;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.List;
import java.util.Set;

/** Gives a text the new name of a relation, type, routine or other object that stands alone. */
final class RenamedObjects extends QueryText {
    private static final Set<String> TAKE_RELATION = Set.of("nextval", "currval", "setval");

    private static final Set<String> TAKE_CONFIGURATION = Set.of(
            "to_tsvector", "to_tsquery", "plainto_tsquery", "phraseto_tsquery", "websearch_to_tsquery", "ts_headline");

    RenamedObjects(Draft draft, String sql, Context context) {
        super(draft, sql, context);
    }

    void renameObject(ObjectId old, ObjectId renamed) {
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
        return !(draft.find(id) instanceof Routine routine)
                || routine.accepts(
                        Tokens.split(Tokens.enclosed(tokens, call), ",").size());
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

    private boolean means(Name written, ObjectId id) {
        return resolved(
                        written,
                        name -> name.equals(id.qualifiedName())
                                || draft.find(new ObjectId(
                                                id.kind(), name.schema(), id.parent(), name.name(), id.arguments()))
                                        != null)
                .equals(id.qualifiedName());
    }

    private static String spelt(Name name, boolean qualified) {
        return (qualified ? name(name.schema()) + "." : "") + name(name.name());
    }
}
