package dev.pista.engine.plan.steps;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.DefinitionReferences;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ViewDefault;
import dev.pista.engine.text.syntax.Syntax;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what the definition of one object refers to. */
final class ObjectUses {
    private final References references;
    private final Schema schema;
    private final ObjectId self;
    private final Uses uses;
    private final Set<Name> visited = new HashSet<>();

    ObjectUses(References references, Schema schema, ObjectId self, Uses uses) {
        this.references = references;
        this.schema = schema;
        this.self = self;
        this.uses = uses;
    }

    void collect(SchemaObject object) {
        if (!self.schema().isEmpty() && !self.isMember()) {
            uses.certain().add(ObjectId.global(Kind.SCHEMA, self.schema()));
        }
        self.arguments().forEach(this::type);
        if (object instanceof Column column) {
            type(column.type());
            name(column.collation(), Kind.COLLATION);
            domainsInside(column.type(), false);
        } else if (object instanceof TableMember member) {
            uses.certain().add(schema.relationId(member.table()));
            member(member);
        } else if (object instanceof Table table) {
            table(table);
        } else if (object instanceof View view) {
            text(view.query(), null);
        } else if (object instanceof UserType type) {
            userType(type);
        } else if (object instanceof DomainConstraint constraint) {
            name(constraint.domain(), Kind.TYPE);
            text(constraint.check(), null);
        } else if (object instanceof Routine routine) {
            routine(routine);
        } else if (object instanceof Publication publication) {
            publication.schemas().forEach(name -> uses.certain().add(ObjectId.global(Kind.SCHEMA, name)));
            publication.tables().forEach(table -> {
                name(table.table(), Kind.TABLE);
                columns(table.table(), table.columns());
                text(table.filter(), table.table());
            });
        } else if (object instanceof Extension extension && extension.schema() != null) {
            uses.certain().add(ObjectId.global(Kind.SCHEMA, extension.schema()));
        } else if (object instanceof Definition definition) {
            definition(definition);
        }
    }

    /** PostgreSQL cannot check a domain's values once a column holds them inside an array, a composite or a range. */
    private void domainsInside(TypeRef type, boolean nested) {
        UserType declared = type.name().schema().isEmpty() ? null : schema.type(type.name());
        boolean inside = nested || type.array();
        if (declared == null || !visited.add(declared.name())) {
            return;
        }
        if (declared instanceof Domain domain) {
            if (inside) {
                uses.wholeValues().add(domain.name());
            }
            domainsInside(domain.base(), inside);
        } else if (declared instanceof CompositeType composite) {
            composite.attributes().forEach(attribute -> domainsInside(attribute.type(), true));
        } else if (declared instanceof RangeType range) {
            domainsInside(range.subtype(), true);
        }
    }

    private void table(Table table) {
        table.parents().forEach(parent -> name(parent, Kind.TABLE));
        name(table.ofType(), Kind.TYPE);
        if (table.partitionKey() != null) {
            table.partitionKey().keys().forEach(key -> key(key, null));
        }
        if (table.foreign() != null) {
            uses.certain().add(ObjectId.global(Kind.SERVER, table.foreign().server()));
        }
    }

    private void member(TableMember member) {
        Name table = member.table();
        Index index = Indexes.of(member);
        if (index != null) {
            index.shape().keys().forEach(key -> key(key, table));
            columns(table, index.shape().include());
            text(index.shape().predicate(), table);
        } else if (member instanceof Constraint constraint && constraint.body() instanceof Constraint.Check check) {
            text(check.expression(), table);
        } else if (member instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey key) {
            columns(table, key.columns());
            name(key.target(), Kind.TABLE);
            columns(key.target(), key.targetColumns());
            References.keysFor(key, schema).stream().limit(1).forEach(uses.certain()::add);
        } else if (member instanceof Trigger trigger) {
            columns(table, trigger.columns());
            text(trigger.condition(), table);
            uses.certain().add(ObjectId.routine(trigger.function(), List.of()));
            name(trigger.constraint() == null ? null : trigger.constraint().from(), Kind.TABLE);
        } else if (member instanceof Rule rule) {
            text(rule.condition(), table);
            rule.actions().forEach(action -> text(action, table));
        } else if (member instanceof Policy policy) {
            text(policy.using(), table);
            text(policy.withCheck(), table);
        } else if (member instanceof Statistics statistics) {
            statistics.keys().forEach(key -> text(key, table));
        } else if (member instanceof ViewDefault value) {
            text(value.expression(), null);
        }
    }

    private void userType(UserType type) {
        if (type instanceof Domain domain) {
            type(domain.base());
            name(domain.collation(), Kind.COLLATION);
        } else if (type instanceof CompositeType composite) {
            composite.attributes().forEach(attribute -> {
                type(attribute.type());
                name(attribute.collation(), Kind.COLLATION);
            });
        } else if (type instanceof RangeType range) {
            type(range.subtype());
            name(range.collation(), Kind.COLLATION);
            name(range.operatorClass(), Kind.OPERATOR_CLASS);
            name(range.subtypeDiff(), Kind.ROUTINE);
        }
    }

    private void routine(Routine routine) {
        for (Parameter parameter : routine.parameters()) {
            type(parameter.type());
            text(parameter.defaultValue(), null);
        }
        if (routine.returns() != null) {
            type(routine.returns());
        }
        if (routine.body() instanceof Routine.Standard standard) {
            text(standard.text(), null);
            routine.parameters()
                    .forEach(parameter -> new TextUses(references, schema, self, uses)
                            .collectFields(standard.text(), parameter.type().name()));
            if (routine.returns() != null
                    && references.hasColumns(routine.returns().name())) {
                uses.wholeValues().add(routine.returns().name());
            }
        } else if (routine.body() instanceof Routine.Source source) {
            // The server does not look into a string, but a step that calls the routine needs what it reads.
            Uses body = Uses.none();
            List<String> path = Stream.concat(
                            routine.settings().stream()
                                    .filter(setting -> setting.name().equals("search_path"))
                                    .flatMap(setting -> setting.values().stream()),
                            references.searchPath(self).stream())
                    .distinct()
                    .toList();
            new TextUses(references, schema, self, body)
                    .collect(new Mentions(routine.syntax().orElseGet(() -> Syntax.of(source.text()))), null, path);
            uses.possible().addAll(body.certain());
            uses.possible().addAll(body.possible());
        }
    }

    private void definition(Definition definition) {
        for (ObjectId needed : DefinitionReferences.of(definition)) {
            List<ObjectId> candidates = references.named(needed.qualifiedName()).stream()
                    .filter(id -> needed.kind() == Kind.TYPE
                            ? References.ROW_TYPES.contains(id.kind())
                            : id.kind() == needed.kind())
                    .toList();
            // An operator's function takes the operator's operands.
            List<ObjectId> exact = candidates.stream()
                    .filter(id -> self.kind() == Kind.OPERATOR && id.arguments().equals(self.arguments()))
                    .toList();
            uses.certain().addAll(exact);
            (candidates.size() == 1 ? uses.certain() : uses.possible()).addAll(candidates);
            if (needed.kind() == Kind.ROUTINE) {
                uses.called().add(needed.qualifiedName());
            }
        }
    }

    private void key(IndexKey key, @Nullable Name table) {
        Optional<String> column = key.expression().asColumn();
        if (column.isEmpty()) {
            text(key.expression(), table);
        } else if (table != null) {
            columns(table, List.of(column.get()));
        }
        name(key.collation().name(), Kind.COLLATION);
        name(key.operatorClass().name(), Kind.OPERATOR_CLASS);
    }

    private void type(TypeRef type) {
        Name name = type.name();
        if (!name.schema().isEmpty()) {
            Name range =
                    name.sibling(name.name().replaceFirst("_multirange$", "").replace("multirange", "range"));
            references.named(references.named(name).isEmpty() ? range : name).stream()
                    .filter(id -> References.ROW_TYPES.contains(id.kind()))
                    .forEach(uses.certain()::add);
        }
    }

    private void name(@Nullable Name name, Kind kind) {
        if (name != null) {
            references.named(name).stream().filter(id -> id.kind() == kind).forEach(uses.certain()::add);
        }
    }

    private void columns(Name table, List<String> names) {
        names.forEach(name -> uses.certain().add(ObjectId.member(Kind.COLUMN, table, name)));
    }

    private void text(@Nullable Expression text, @Nullable Name table) {
        new TextUses(references, schema, self, uses).collect(text, table);
    }
}
