package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Collate;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.ColumnUse;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.Syntax;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the names in one declaration that will mean nothing. The server cannot be asked about these: it still has
 * what the plan drops or renames, and it does not see the names that a stand-in replaces.
 */
final class MissingNames {
    private static final Set<String> TAKE_SEQUENCES = Set.of("nextval", "currval", "setval");

    private static final Set<String> COMPARISONS =
            Set.of("=", "<>", "in", "not in", "is distinct from", "is not distinct from");

    private final PlannedSchema planned;
    private final VisibleObjects vocabulary;
    private final Probes probes;
    private final List<String> path;
    private final Set<String> faults = new LinkedHashSet<>();

    MissingNames(PlannedSchema planned, Probes probes, List<String> path) {
        this.planned = planned;
        this.probes = probes;
        this.path = path;
        vocabulary = planned.vocabulary();
    }

    /** What is wrong, in the server's manner. */
    Set<String> faults() {
        return faults;
    }

    /** Looks at the names outside the object's queries and expressions. */
    void inDeclaration(SchemaObject object) {
        if (object instanceof Column column) {
            type(column.type());
            collation(column.collation());
        } else if (object instanceof UserType) {
            for (Attribute part : SettledTypes.partsOf(object)) {
                type(part.type());
                collation(part.collation());
            }
        } else if (object instanceof Routine routine) {
            routine.parameters().forEach(parameter -> type(parameter.type()));
            Optional.ofNullable(routine.returns()).ifPresent(this::type);
        } else if (object instanceof Trigger trigger) {
            require(Kind.ROUTINE, trigger.function());
        } else if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey key) {
            require(Kind.TABLE, key.target());
            key.targetColumns().forEach(column -> column(key.target(), column));
        } else if (object instanceof Index index) {
            index.shape().keys().forEach(key -> collation(key.collation().name()));
        } else if (object instanceof Table table) {
            table.parents().forEach(parent -> require(Kind.TABLE, parent));
        } else if (object instanceof Publication publication) {
            for (Publication.Published table : publication.tables()) {
                require(Kind.TABLE, table.table());
                table.columns().forEach(column -> column(table.table(), column));
            }
        }
        if (object instanceof TableMember member && !(object instanceof Column)) {
            require(Kind.TABLE, member.table());
        }
    }

    void inText(CheckedText text, List<Part> parts) {
        if (text.place().isTransitional()) {
            Parts.all(parts, Cast.class).stream()
                    .filter(cast -> !planned.goes(Kind.TYPE, cast.type().name(), path))
                    .forEach(cast -> type(cast.type()));
            return;
        }
        comparedEnumValues(text);
        Set<String> withNames = Parts.withNames(parts);
        Parts.walk(parts, (level, i) -> {
            Part part = level.get(i);
            if (part instanceof Cast cast) {
                type(cast.type());
            } else if (part instanceof Collate collate) {
                collation(collate.collation());
            } else if (part instanceof Relation relation
                    && !withNames.contains(relation.name().name())) {
                mustStay(Kind.TABLE, relation.name());
                writtenColumns(level, i, relation.name());
            } else if (part instanceof Call call
                    && !withNames.contains(call.routine().name())) {
                arguments(call);
            } else if (part instanceof Text value && Parts.at(level, i + 1) instanceof Cast cast) {
                constant(value.value(), cast.type());
            } else if (part instanceof Word word
                    && Parts.at(level, i + 1).isRound()
                    && !withNames.contains(word.value())) {
                call(level, i);
            }
        });
        if (text.type() != null
                && text.place() == CheckedText.Place.DEFAULT
                && parts.size() == 1
                && parts.get(0) instanceof Text value) {
            constant(value.value(), text.type());
        }
    }

    /** The name before the parentheses that follow an index. */
    static Name calledName(List<Part> level, int index) {
        boolean qualified = Parts.at(level, index - 1).is(".");
        return new Name(
                qualified && Parts.at(level, index - 2) instanceof Word schema ? schema.value() : "",
                ((Word) level.get(index)).value());
    }

    private void call(List<Part> level, int index) {
        Name called = calledName(level, index);
        Part before = Parts.at(level, index - 1);
        boolean alias = before.is("as") || before.isRound();
        if (!alias && planned.goes(Kind.ROUTINE, called, path) && !hasUnreadOverloads(called.name())) {
            report(Kind.ROUTINE, called);
        }
        if (TAKE_SEQUENCES.contains(called.name())
                && Parts.at(level.get(index + 1).inside(), 0) instanceof Text name) {
            constant(name.value(), TypeRef.builtIn("regclass"));
        }
    }

    private void arguments(Call call) {
        String name = call.routine().name();
        int count = Parts.split(call.arguments(), ",").size();
        boolean fits = vocabulary.futureRoutines(name).stream()
                .anyMatch(candidate -> !(candidate instanceof Routine routine) || CallStandIns.takes(routine, count));
        if (!fits
                && !planned.mayAppear(name)
                && !planned.willExist(Kind.TYPE, Name.bare(name), path)
                && !hasUnreadOverloads(name)) {
            faults.add("function " + call.routine() + " does not take " + count
                    + (count == 1 ? " argument" : " arguments"));
        }
    }

    /** An extension may have routines of the same name, even in the same schema. */
    private boolean hasUnreadOverloads(String name) {
        Probe count = new Probe(
                "SELECT pg_catalog.count(*) FROM pg_catalog.pg_proc WHERE proname = " + literal(name), List.of());
        return !probes.askNow(count)
                .text()
                .equals(String.valueOf(vocabulary.currentRoutines(name).size()));
    }

    private void constant(String value, TypeRef type) {
        if (type.isBuiltIn("regclass")) {
            PartReader.nameIn(value).ifPresent(name -> mustStay(Kind.TABLE, name));
        } else if (!type.array()
                && planned.type(vocabulary.baseType(type).name()) instanceof EnumType wanted
                && !vocabulary.baseType(type).array()
                && !wanted.values().contains(value)
                && !planned.unread().mayCreate(value)) {
            faults.add("enum " + wanted.name() + " has no value " + literal(value));
        }
    }

    /** Text stands in for a new enum, so the server takes any string that is compared with a column of it. */
    private void comparedEnumValues(CheckedText text) {
        Syntax syntax = text.text().syntax();
        if (!planned.hasNewEnums() || planned.meaningsChange() || text.place().holdsStatements()) {
            return;
        }
        Name own = text.relation();
        List<String> labels = own == null
                ? List.of()
                : text.place() == CheckedText.Place.EVENT_CONDITION ? List.of("new", "old") : List.of(own.name());
        Map<Token, ColumnUse> uses = new HashMap<>();
        syntax.columns(
                        (schema, name) -> table(schema, name)
                                .map(table -> table.columns().stream()
                                        .map(Column::name)
                                        .toList())
                                .orElse(null),
                        labels.stream()
                                .map(label -> new ColumnUse.Row(
                                        label, requireNonNull(own).schema(), own.name()))
                                .toList())
                .forEach(use -> uses.put(use.name().last(), use));
        for (Node.Operation test : syntax.root().all(Node.Operation.class)) {
            if (COMPARISONS.contains(test.operator())
                    && test.children().get(0).unwrapped() instanceof Node.Column column) {
                requireNonNull(uses.get(column.name().last())).origins().stream()
                        .flatMap(
                                origin -> table(origin.schema(), origin.relation())
                                        .flatMap(table -> table.column(origin.column()))
                                        .stream())
                        .forEach(compared -> test.children().stream()
                                .filter(value -> value instanceof Node.Constant
                                        && value.tokens().get(0).type() == Token.Type.STRING)
                                .forEach(value -> constant(value.tokens().get(0).value(), compared.type())));
            }
        }
    }

    private Optional<Table> table(String schema, String name) {
        ObjectId id = new Names(vocabulary, path, true).find(new Name(schema, name), Kind.TABLE, Kind.VIEW);
        return id != null && vocabulary.future(id) instanceof Table table ? Optional.of(table) : Optional.empty();
    }

    /** The columns that {@code INSERT} or {@code UPDATE} assigns, which its stand-in does not look up. */
    private void writtenColumns(List<Part> level, int at, Name table) {
        Part next = Parts.at(level, at + 1);
        List<Part> list = List.of();
        if (Parts.at(level, at - 1).is("into") && next.isRound() && !Parts.isQuery(next.inside())) {
            list = next.inside();
        } else if (Parts.at(level, at - 1).is("update") && next.is("set")) {
            list = level.subList(at + 2, Parts.find(level, at + 2, "from", "where", "returning", ";"));
        }
        for (List<Part> item : Parts.split(list, ",")) {
            if (Parts.at(item, 0) instanceof Word column) {
                column(table, column.value());
            }
        }
    }

    private void column(Name relation, String column) {
        if (planned.type(relation) instanceof Table table
                && table.column(column).isEmpty()
                && !planned.unread().mayCreate(column)
                && !planned.unread().mayGiveUnknownColumns(relation.name())) {
            faults.add("column " + quote(column) + " of table " + relation + " does not exist");
        }
    }

    private void type(TypeRef type) {
        if (!TypeNames.isBuiltIn(type)) {
            require(Kind.TYPE, type.name());
        }
    }

    private void collation(@Nullable Name name) {
        if (name != null) {
            require(Kind.COLLATION, name);
        }
    }

    private void require(Kind kind, Name name) {
        if (!planned.willExist(kind, name, path) && !planned.mayAppear(name.name())) {
            report(kind, name);
        }
    }

    /** What never existed is left to the server, which knows better whether the word is a name at all. */
    private void mustStay(Kind kind, Name name) {
        if (planned.goes(kind, name, path)) {
            report(kind, name);
        }
    }

    private void report(Kind kind, Name name) {
        if (kind == Kind.TABLE ? planned.unread().mayCreate(name.name()) : planned.mayAppear(name.name())) {
            return;
        }
        String what = (kind == Kind.ROUTINE ? "function" : kind == Kind.TABLE ? "relation" : kind.label()) + " " + name;
        String renamed = planned.renameOf(name.name(), false)
                .map(to -> "renames it to " + quote(to))
                .orElse("drops it");
        faults.add(
                planned.goes(kind, name, path)
                        ? what + " will not exist, since the plan " + renamed
                        : what + " is neither declared nor in the database");
    }
}
