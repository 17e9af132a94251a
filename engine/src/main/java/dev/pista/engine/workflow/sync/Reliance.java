package dev.pista.engine.workflow.sync;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.Departures;
import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.workflow.dump.ObjectDdl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Says which differences cannot be left out while another stays. That is more than a sync {@linkplain Needs pulls in}:
 * there, a wrong guess changes what nobody asked for, and here it only puts a change off. So here a doubt counts.
 */
public final class Reliance {
    private static final int MOST_TOKENS_IN_A_NAME = 3;

    private final Deltas deltas;
    private final Schema source;
    private final Schema target;
    private final Dependencies inTarget;
    private final Renames back;
    private final ObjectDdl ddl;
    private final List<Delta> extensions;
    private final List<Delta> renames;

    /** The deltas that bring a name into being: of an object, of an attribute, or of an enum's value. */
    private final Map<String, List<Delta>> newByName = new HashMap<>();

    /** The routines whose old body has a word. */
    private final Map<String, List<Delta>> oldBodies = new HashMap<>();

    /** Those whose old text would no longer hold after the renames. */
    private final List<Delta> staleAfterRenames;

    public Reliance(Deltas deltas) {
        this.deltas = deltas;
        source = deltas.source.schema();
        target = deltas.target.schema();
        back = deltas.renames.inverse();
        ddl = new ObjectDdl(source, deltas.scope.managingAll());
        List<Delta> structural =
                deltas.all().stream().filter(Delta::isStructural).toList();
        extensions = structural.stream()
                .filter(delta -> delta.id().kind() == Kind.EXTENSION && delta.status() != Status.REMOVED)
                .toList();
        renames = structural.stream()
                .filter(delta -> delta.aspects().contains(Aspect.NAME))
                .toList();

        structural.forEach(this::index);
        inTarget = deltas.target.dependencies().get().renamed(deltas.renames);
        staleAfterRenames = renames.isEmpty()
                ? List.of()
                : structural.stream()
                        .filter(delta -> deltas.parts(delta).stream()
                                .flatMap(this::withText)
                                .flatMap(part -> inTarget.needs(part).stream())
                                .anyMatch(deltas.needs()::followsRename))
                        .toList();
    }

    private void index(Delta delta) {
        if (delta.status() == Status.ADDED || delta.aspects().contains(Aspect.NAME)) {
            deltas.parts(delta).stream().filter(part -> !part.isMember()).forEach(part -> noteNew(part.name(), delta));
        }
        if (source.get(delta.id()) instanceof EnumType wanted
                && deltas.unrenamed.get(back.apply(delta.id())) instanceof EnumType old) {
            wanted.values().stream()
                    .filter(value -> !old.values().contains(value))
                    .forEach(value -> noteNew(value, delta));
        } else if (source.get(delta.id()) instanceof CompositeType) {
            Set<String> old = deltas.unrenamed
                    .columnIds(back.apply(delta.id()))
                    .map(ObjectId::name)
                    .collect(toSet());
            source.columnIds(delta.id())
                    .filter(attribute -> !old.contains(attribute.name()))
                    .forEach(attribute -> noteNew(attribute.name(), delta));
        }
        if (delta.status() == Status.ADDED && delta.id().kind() == Kind.CAST) {
            delta.id().arguments().stream()
                    .filter(type -> !type.name().schema().isEmpty())
                    .forEach(type -> noteNew(type.name().name(), delta));
        }
        if (target.get(delta.id()) instanceof Routine routine && routine.body() instanceof Routine.Source body) {
            Tokens.words(body.text())
                    .forEach(word -> oldBodies
                            .computeIfAbsent(word, key -> new ArrayList<>())
                            .add(delta));
        }
    }

    private void noteNew(String name, Delta delta) {
        newByName.computeIfAbsent(name, key -> new ArrayList<>()).add(delta);
    }

    /** Those that the delta relies on directly. */
    public Set<Delta> of(Delta delta) {
        Set<Delta> needed = new LinkedHashSet<>(deltas.needed(delta));
        if (delta.isStructural() && delta.status() != Status.REMOVED) {
            addNamed(delta, needed);
            addGroupingKeys(delta, needed);
            if (!extensions.isEmpty() && delta.id().kind() != Kind.EXTENSION && mayUseExtension(delta)) {
                needed.addAll(extensions);
            }
        }
        if (deltas.isRebuilt(delta.id()) && Indexes.of(requireNonNull(target.get(delta.id()))) != null) {
            // A foreign key that stays may find no key in the new one.
            inTarget.dependents(delta.id()).forEach(key -> deltas.changing(key).ifPresent(needed::add));
        }
        if (deltas.changesParents(delta.id())) {
            addDroppedReferrers(delta.id().qualifiedName(), needed);
        }
        if (delta.status() == Status.ADDED && takesOldName(delta)) {
            needed.addAll(renames);
        }
        if (delta.status() == Status.REMOVED || delta.aspects().contains(Aspect.NAME)) {
            addOldBodies(back.apply(delta.id()), needed);
        }
        if (delta.aspects().contains(Aspect.NAME) && deltas.needs().followsRename(delta.id())) {
            needed.addAll(staleAfterRenames);
        }
        needed.removeIf(other -> other.id().equals(delta.id()));
        return needed;
    }

    /** The dependencies of files lack a name in a string, as for {@code regclass}, and the rarer uses in an expression. */
    private void addNamed(Delta delta, Set<Delta> needed) {
        if (newByName.isEmpty() || (delta.id().kind() == Kind.TABLE && delta.status() == Status.CHANGED)) {
            return;
        }
        List<Token> tokens = Tokens.of(ddl.of(delta.id()));
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.type() == Token.Type.STRING) {
                needed.addAll(newByName.getOrDefault(token.value(), List.of()));
                List<Token> name = Tokens.of(token.value());
                if (name.size() <= MOST_TOKENS_IN_A_NAME) {
                    name.forEach(part -> needed.addAll(newByName.getOrDefault(part.value(), List.of())));
                }
            } else {
                for (Delta other : newByName.getOrDefault(token.value(), List.of())) {
                    if (mayMean(tokens, i, other.id().kind())) {
                        needed.add(other);
                    }
                }
            }
        }
    }

    /** A type is meant by the name of an attribute, and a cast by the name of one of its types. */
    private static boolean mayMean(List<Token> tokens, int index, Kind kind) {
        Predicate<String> follows = text -> index > 0 && tokens.get(index - 1).is(text);
        return (kind == Kind.SCHEMA
                        && index + 1 < tokens.size()
                        && tokens.get(index + 1).is("."))
                || (kind == Kind.ROUTINE
                        && index + 1 < tokens.size()
                        && tokens.get(index + 1).is("("))
                || (kind == Kind.TYPE && follows.test("."))
                || (kind == Kind.CAST && Stream.of("::", "as", ".").anyMatch(follows))
                || kind == Kind.COLLATION
                || kind == Kind.OPERATOR;
    }

    /** A partition cannot leave while rows refer to it, and those may be in a table that goes. */
    private void addDroppedReferrers(Name partition, Set<Delta> needed) {
        List<Name> parents = Departures.ancestors(target, partition);
        target.all(Constraint.class).stream()
                .filter(constraint ->
                        constraint.body() instanceof Constraint.ForeignKey key && parents.contains(key.target()))
                .flatMap(key -> Stream.concat(
                        Stream.of(key.table()),
                        target.descendants(key.table()).stream().map(Table::name)))
                .map(table -> ObjectId.of(Kind.TABLE, table))
                .filter(table -> !source.has(table))
                .forEach(table -> deltas.changing(table).ifPresent(needed::add));
    }

    /** {@code GROUP BY} a primary key lets a view select the table's other columns. */
    private void addGroupingKeys(Delta delta, Set<Delta> needed) {
        if (source.get(delta.id()) instanceof View view) {
            Set<String> words = Tokens.words(view.query().sql());
            if (words.contains("group")) {
                deltas.source.dependencies().get().needs(view.id()).stream()
                        .filter(used -> used.kind() == Kind.TABLE)
                        .flatMap(table -> source.members(table.qualifiedName()).stream())
                        .filter(Needs::isPrimaryKey)
                        .forEach(key -> deltas.changing(key.id()).ifPresent(needed::add));
            }
        }
    }

    /** What an extension holds is not known before it is there, so only what plainly uses nothing of one is free of it. */
    private boolean mayUseExtension(Delta delta) {
        Stream<ObjectId> whole = delta.status() == Status.ADDED ? deltas.source.parts(delta.id()) : Stream.empty();
        return Stream.concat(deltas.parts(delta).stream(), whole)
                .map(source::get)
                .filter(Objects::nonNull)
                .anyMatch(object -> {
                    if (object instanceof Column column) {
                        Name type = column.type().name();
                        boolean plainValue = column.value() instanceof ColumnValue.None
                                || column.value() instanceof ColumnValue.Identity;
                        return !plainValue || !(isBuiltIn(type) || source.type(type) != null);
                    } else if (object instanceof Index index) {
                        return index.shape().hasExpressions()
                                || !index.shape().method().equals("btree")
                                || index.shape().keys().stream()
                                        .anyMatch(key -> key.operatorClass().name() != null);
                    } else if (object instanceof Constraint constraint) {
                        return !(constraint.body() instanceof Constraint.Key
                                || constraint.body() instanceof Constraint.ForeignKey);
                    } else if (object instanceof Table table) {
                        return table.foreign() != null
                                || table.partitionKey() != null
                                || table.storage().accessMethod() != null;
                    }
                    return !(object instanceof Sequence || object instanceof Namespace || object instanceof EnumType);
                });
    }

    private static boolean isBuiltIn(Name type) {
        return type.schema().isEmpty() && BuiltInTypes.printed(BuiltInTypes.stored(type.name())) != null;
    }

    private boolean takesOldName(Delta delta) {
        return !renames.isEmpty()
                && deltas.parts(delta).stream()
                        .anyMatch(part -> deltas.renames.objects().containsKey(part)
                                || !deltas.renames
                                        .relationOrType(part.qualifiedName())
                                        .equals(part.qualifiedName()));
    }

    /** A routine that keeps its old body, such as a hotfix, must keep what that body names. */
    private void addOldBodies(ObjectId old, Set<Delta> needed) {
        if (old.kind() == Kind.INDEX || (old.isMember() && old.kind() != Kind.COLUMN)) {
            return;
        }
        for (Delta routine : oldBodies.getOrDefault(old.name(), List.of())) {
            boolean ofTrigger = target.members(deltas.renames.relationOrType(old.parentName()), Trigger.class).stream()
                    .anyMatch(trigger -> trigger.function().equals(routine.id().qualifiedName()));
            if (!old.isMember()
                    || ofTrigger
                    || oldBodies.getOrDefault(old.parent(), List.of()).contains(routine)) {
                needed.add(routine);
            }
        }
    }

    /** The ids under which the dependencies know the target's texts in an object. A rename leaves texts as they are. */
    private Stream<ObjectId> withText(ObjectId id) {
        SchemaObject object = target.get(id);
        if (object instanceof Column) {
            return Stream.of(id.withKind(Kind.DEFAULT));
        } else if (object instanceof Table && !source.has(id)) {
            return target.columnIds(id).map(column -> column.withKind(Kind.DEFAULT));
        }
        Index index = object == null ? null : Indexes.of(object);
        boolean structured = object == null
                || object instanceof Table
                || object instanceof Sequence
                || (index != null && !index.shape().hasExpressions())
                || (object instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey);
        return structured ? Stream.empty() : Stream.of(id);
    }
}
