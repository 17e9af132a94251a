package dev.pista.engine.spelling;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.spelling.Part.Call;
import dev.pista.engine.spelling.Part.Cast;
import dev.pista.engine.spelling.Part.Collate;
import dev.pista.engine.spelling.Part.Group;
import dev.pista.engine.spelling.Part.ObjectConstant;
import dev.pista.engine.spelling.Part.Relation;
import dev.pista.engine.spelling.Part.Symbol;
import dev.pista.engine.spelling.Part.Text;
import dev.pista.engine.spelling.Part.Word;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises the casts, collations, calls and relations on one level of a text. */
final class PartReader {
    private static final Set<String> SEQUENCE_FUNCTIONS = Set.of("nextval", "currval", "setval");
    private static final Set<String> BEFORE_ALIAS = Set.of("as", "ordinality", "with", "recursive");
    private static final Set<String> NO_ALIASES = Set.of("set", "values", "overriding");
    private static final TypeRef REGCLASS = TypeRef.builtIn("regclass");

    private final Names names;
    private final List<Part> tokens;
    private final List<Part> parts = new ArrayList<>();
    private final RelationPlaces places;
    private int at;

    private PartReader(Names names, List<Part> tokens, boolean inFrom) {
        this.names = names;
        this.tokens = tokens;
        places = new RelationPlaces(inFrom);
    }

    /** Empty if the text is malformed. */
    static Optional<List<Part>> read(Expression text, Names names) {
        return Nesting.of(text.sql()).map(tokens -> new PartReader(names, tokens, false).read());
    }

    private List<Part> read() {
        while (at < tokens.size()) {
            boolean inFrom = places.comesNext();
            if ((inFrom && relation()) || cast() || collation() || typedConstant() || call(inFrom)) {
                places.pass();
            } else {
                places.see(tokens, at);
                token(tokens.get(at++), inFrom);
            }
        }
        return parts;
    }

    private void token(Part token, boolean inFrom) {
        if (token.is("table") && places.comesNext()) {
            parts.addAll(List.of(Word.keyword("select"), new Symbol("*"), Word.keyword("from")));
            return;
        }
        if (!(token instanceof Group)) {
            parts.add(token);
            return;
        }
        List<Part> inside = new PartReader(names, token.inside(), inFrom && !Parts.isQuery(token.inside())).read();
        if (SEQUENCE_FUNCTIONS.contains(last(1).keyword())
                && Parts.at(inside, 0) instanceof Text name
                && (inside.size() == 1 || inside.get(1).is(","))) {
            objectConstant(name).ifPresent(constant -> inside.set(0, constant));
        }
        parts.add(Parts.withInside(token, inside));
    }

    private boolean relation() {
        boolean only = next(0).is("only");
        int start = only ? 1 : 0;
        Name written = next(start).isName() ? nameAt(start) : null;
        if (written == null) {
            return false;
        }
        int length = start + length(written);
        if (next(length).is("from") || (next(length).isRound() && !last(1).is("into"))) {
            return false;
        }
        at += length + (next(length).is("*") ? 1 : 0);
        ObjectId id = names.find(written, Kind.TABLE, Kind.VIEW);
        Name name = id == null ? written : id.qualifiedName();
        parts.add(new Relation(name, id != null, !written.schema().isEmpty(), only, alias()));
        return true;
    }

    private @Nullable String alias() {
        int skipped = next(0).is("as") ? 1 : 0;
        if (next(skipped) instanceof Word word
                && word.isName()
                && (skipped > 0 || !NO_ALIASES.contains(word.keyword()))) {
            at += skipped + 1;
            return word.value();
        }
        return null;
    }

    private boolean cast() {
        if (next(0).is("::")) {
            TypeNames.Found found = TypeNames.read(tokens, at + 1, names);
            if (found != null) {
                at = found.end();
                addCast(found.type());
            }
            return found != null;
        }
        if (!next(0).is("cast") || !next(1).isRound()) {
            return false;
        }
        List<Part> inside = next(1).inside();
        int as = inside.lastIndexOf(Word.keyword("as"));
        TypeNames.Found found = as > 0 ? TypeNames.read(inside, as + 1, names) : null;
        if (found == null || found.end() != inside.size()) {
            return false;
        }
        List<Part> value = new PartReader(names, inside.subList(0, as), false).read();
        parts.add(value.size() == 1 && value.get(0) instanceof Text ? value.get(0) : Group.round(value));
        addCast(found.type());
        at += 2;
        return true;
    }

    private void addCast(TypeRef type) {
        Optional<Part> constant =
                type.equals(REGCLASS) && last(1) instanceof Text name ? objectConstant(name) : Optional.empty();
        if (constant.isPresent()) {
            parts.set(parts.size() - 1, constant.get());
        } else if (last(1).is("*") && last(2).is(".") && names.find(type.name(), Kind.TABLE, Kind.VIEW) != null) {
            // The server prints a whole row in a select list as c.*::customer.
            parts.subList(parts.size() - 2, parts.size()).clear();
        } else {
            parts.add(new Cast(type));
        }
    }

    private Optional<Part> objectConstant(Text text) {
        return nameIn(text.value())
                .map(written -> names.find(written, Kind.SEQUENCE, Kind.TABLE, Kind.VIEW, Kind.INDEX))
                .map(ObjectConstant::new);
    }

    /** The name that a {@code regclass} constant holds. */
    static Optional<Name> nameIn(String constant) {
        List<Token> name = Tokens.of(constant);
        boolean qualified =
                name.size() == 3 && name.get(1).is(".") && name.get(2).isName();
        if (!(qualified || name.size() == 1) || !name.get(0).isName()) {
            return Optional.empty();
        }
        return Optional.of(
                qualified
                        ? new Name(name.get(0).value(), name.get(2).value())
                        : Name.bare(name.get(0).value()));
    }

    private boolean collation() {
        Name written = next(0).is("collate") && !last(1).is(".") && !last(1).is("as") ? nameAt(1) : null;
        if (written != null) {
            parts.add(new Collate(names.collation(written)));
            at += 1 + length(written);
        }
        return written != null;
    }

    /** Such as {@code date '2020-01-01'}. Only types that we know can be told from keywords. */
    private boolean typedConstant() {
        if (!next(0).isName() || last(1).is(".") || last(1).is("as") || !isTypeName()) {
            return false;
        }
        TypeNames.Found found = TypeNames.read(tokens, at, names);
        if (found == null || !(Parts.at(tokens, found.end()) instanceof Text value)) {
            return false;
        }
        TypeNames.Found whole = found.type().equals(TypeRef.builtIn("interval"))
                ? TypeNames.intervalFields(tokens, found.end() + 1)
                : new TypeNames.Found(found.type(), found.end() + 1);
        parts.add(value);
        addCast(whole.type());
        at = whole.end();
        return true;
    }

    private boolean isTypeName() {
        Name written = requireNonNull(nameAt(0));
        if (written.schema().isEmpty() && TypeNames.isBuiltIn(written.name())) {
            // In JSON_TABLE and XMLTABLE it is a keyword.
            return !written.name().equals("path");
        }
        return next(length(written)) instanceof Text && names.find(written, Kind.TYPE) != null;
    }

    private boolean call(boolean inFrom) {
        Name written = last(1).is(".") ? null : nameAt(0);
        if (written == null || !next(length(written)).isRound()) {
            return false;
        }
        boolean qualified = !written.schema().isEmpty();
        if (!qualified && (!next(0).isName() || Keywords.isColumnNameOnly(next(0).keyword()) || isAliasPlace())) {
            return false;
        }
        Name routine = names.routine(written);
        if (routine != null) {
            List<Part> arguments = new PartReader(names, next(length(written)).inside(), false).read();
            parts.add(new Call(routine, qualified, inFrom, arguments));
            at += length(written) + 1;
        }
        return routine != null;
    }

    /** An alias with a list of columns looks like a call. */
    private boolean isAliasPlace() {
        return BEFORE_ALIAS.contains(last(1).keyword())
                || last(1) instanceof Call
                || (last(1).isRound() && !last(2).is("on") && !last(2).is("operator"));
    }

    private @Nullable Name nameAt(int offset) {
        if (!(next(offset) instanceof Word first)) {
            return null;
        }
        return next(offset + 1).is(".") && next(offset + 2) instanceof Word second
                ? new Name(first.value(), second.value())
                : Name.bare(first.value());
    }

    private static int length(Name written) {
        return written.schema().isEmpty() ? 1 : 3;
    }

    private Part next(int offset) {
        return Parts.at(tokens, at + offset);
    }

    private Part last(int offset) {
        return Parts.at(parts, parts.size() - offset);
    }
}
