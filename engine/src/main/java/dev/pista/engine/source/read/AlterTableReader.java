package dev.pista.engine.source.read;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.source.draft.ColumnSpec;
import dev.pista.engine.source.draft.ConstraintSpec;
import dev.pista.engine.source.draft.Constraints;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.Lineage;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.Mention;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.draft.ObjectRef;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.draft.TableSpec;
import dev.pista.engine.source.draft.Undeclared;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.AddColumnContext;
import dev.pista.engine.text.grammar.SqlParser.AddConstraintContext;
import dev.pista.engine.text.grammar.SqlParser.AlterColumnContext;
import dev.pista.engine.text.grammar.SqlParser.AlterConstraintContext;
import dev.pista.engine.text.grammar.SqlParser.AlterTableContext;
import dev.pista.engine.text.grammar.SqlParser.AttachContext;
import dev.pista.engine.text.grammar.SqlParser.ClusterOnContext;
import dev.pista.engine.text.grammar.SqlParser.ConstraintAttributeContext;
import dev.pista.engine.text.grammar.SqlParser.DropMemberContext;
import dev.pista.engine.text.grammar.SqlParser.FiringContext;
import dev.pista.engine.text.grammar.SqlParser.InheritContext;
import dev.pista.engine.text.grammar.SqlParser.OwnerToContext;
import dev.pista.engine.text.grammar.SqlParser.RelationContext;
import dev.pista.engine.text.grammar.SqlParser.StorageChangeContext;
import dev.pista.engine.text.grammar.SqlParser.TableClauseContext;
import dev.pista.engine.text.grammar.SqlParser.TableConstraintContext;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;

/** Reads {@code ALTER TABLE} and {@code ALTER VIEW}. Each clause becomes an instruction of its own. */
final class AlterTableReader {
    private final StatementScope in;
    private final Source source;
    private final Name table;
    private final boolean only;

    private AlterTableReader(StatementScope in, RelationContext relation) {
        this.in = in;
        source = in.source();
        table = in.relation(relation);
        only = relation.ONLY() != null;
    }

    static void read(StatementScope in, AlterTableContext node) {
        if (node.renaming() != null) {
            ObjectRef ref = new ObjectRef(ObjectId.of(Kind.TABLE, in.relation(node.relation())), true);
            RenameReader.read(in, ref, node.ifExists() != null, node.renaming());
            return;
        }
        AlterTableReader reader = new AlterTableReader(in, node.relation());
        List<TableClauseContext> clauses = node.tableClause();
        reader.passDirectivesOn(clauses);
        for (TableClauseContext clause : clauses) {
            ParserRuleContext inner = (ParserRuleContext) clause.getChild(0);
            if (inner instanceof OwnerToContext owner) {
                AnyObjectReader.owner(in, new ObjectRef(ObjectId.of(Kind.TABLE, reader.table), true), owner);
            } else {
                Span span = clauses.size() == 1
                        ? in.source().span(node)
                        : in.source().span(clause);
                in.emit(
                        Phase.OBJECTS,
                        span,
                        naming(reader.table, node.ifExists() != null, inner, reader.effect(inner)));
            }
        }
    }

    /** Waits for the table first, so that the message names the statement. */
    private static Consumer<SchemaDraft> naming(
            Name table, boolean ifExists, ParserRuleContext clause, Consumer<SchemaDraft> effect) {
        boolean attaches = clause instanceof AttachContext;
        // Scripts that rebuild a database first take the old tables apart, which says nothing about the new ones.
        boolean clearsTheWay = clause instanceof DropMemberContext drop
                ? ifExists || drop.ifExists() != null || drop.CONSTRAINT() != null
                : ifExists
                        && clause instanceof AlterColumnContext alter
                        && alter.valueChange() != null
                        && alter.valueChange().DROP() != null;
        return draft -> {
            if (clearsTheWay && draft.names().holder(table) == null) {
                draft.skip("DROP");
            } else if (draft.names().holder(table) != null) {
                effect.accept(draft);
                if (!attaches) {
                    draft.mention(requireNonNull(draft.names().holder(table)), Mention.Aspect.DEFINITION);
                }
            } else if (ifExists && draft.outside().holds(table)) {
                draft.warn("skipped by IF EXISTS: table " + table + " is not declared");
            } else {
                throw new Undeclared(table, "ALTER TABLE " + table + ": table " + table + " is not declared");
            }
        };
    }

    /** What stands above the statement is about the one thing that it adds or changes. */
    private void passDirectivesOn(List<TableClauseContext> clauses) {
        List<TableClauseContext> additions = clauses.stream()
                .filter(clause -> Source.first(clause) == SqlParser.ADD)
                .toList();
        if (clauses.size() == 1 || additions.size() == 1) {
            in.directives().passOn(0, Source.from((additions.isEmpty() ? clauses : additions).get(0)));
        } else if (additions.size() > 1) {
            for (Directives.Written renamed : in.directives().takeWritten(0, DirectiveKind.RENAMED_FROM)) {
                boolean constraints = additions.stream().allMatch(clause -> clause.addConstraint() != null);
                throw new Mistake(
                        "pista:renamed-from is ambiguous: ALTER TABLE " + table + " adds " + additions.size()
                                + (constraints ? " constraints" : " things") + " in one statement",
                        renamed.span());
            }
            List<Integer> starts = additions.stream().map(Source::from).toList();
            in.directives().share(0, starts, DirectiveKind.ONLINE);
            in.directives().share(0, starts, DirectiveKind.LINT_IGNORE);
        }
    }

    private Consumer<SchemaDraft> effect(ParserRuleContext clause) {
        return switch (clause.getRuleIndex()) {
            case SqlParser.RULE_addConstraint -> addConstraint((AddConstraintContext) clause, table, only);
            case SqlParser.RULE_addColumn -> addColumn((AddColumnContext) clause, table);
            case SqlParser.RULE_alterColumn -> AlterColumnReader.read(in, (AlterColumnContext) clause, table, only);
            case SqlParser.RULE_alterConstraint -> alterConstraint((AlterConstraintContext) clause, table);
            case SqlParser.RULE_dropMember -> dropMember((DropMemberContext) clause, table, only);
            case SqlParser.RULE_attach -> attach((AttachContext) clause, table);
            case SqlParser.RULE_inherit -> inherit((InheritContext) clause, table);
            case SqlParser.RULE_firing -> TriggerReader.firing(source, (FiringContext) clause, table);
            case SqlParser.RULE_clusterOn ->
                StorageReader.clusterOn(table, source.optionalValue(((ClusterOnContext) clause).name()));
            case SqlParser.RULE_storageChange -> storage((StorageChangeContext) clause, table);
            default -> TableSettingReader.read(in, clause, table);
        };
    }

    private Consumer<SchemaDraft> addConstraint(AddConstraintContext node, Name name, boolean onlyIt) {
        TableConstraintContext constraint = node.tableConstraint();
        in.directives().passOn(Source.from(node), Source.from(constraint));
        if (constraint.notNull() != null) {
            TableSpec.NotNull notNull = ConstraintReader.notNull(in, constraint);
            return draft -> {
                draft.tables().changeColumn(name, onlyIt || notNull.noInherit(), notNull.column(), notNull::applyTo);
                draft.addHints(
                        ObjectId.member(Kind.COLUMN, name, notNull.column()),
                        notNull.mark().hints());
            };
        }
        ConstraintSpec spec = ConstraintReader.ofTable(in, name, constraint);
        return draft -> Constraints.add(draft, spec, onlyIt, Set.of());
    }

    private Consumer<SchemaDraft> addColumn(AddColumnContext node, Name name) {
        in.directives().passOn(Source.from(node), Source.from(node.column()));
        ColumnReader column = ColumnReader.read(in, name, node.column());
        ColumnSpec spec = column.spec();
        List<ConstraintSpec> constraints = column.constraints();
        List<String> generatedFrom = column.generatedFrom();
        OnClash onClash = OnClash.of(false, node.ifNotExists() != null);
        return draft -> {
            if (draft.tables().addColumn(spec, onClash)) {
                Constraints.addAll(draft, constraints);
                draft.usesColumns(spec.column().id(), name, generatedFrom);
            }
        };
    }

    private Consumer<SchemaDraft> alterConstraint(AlterConstraintContext node, Name name) {
        ObjectId id = ObjectId.member(Kind.CONSTRAINT, name, source.value(node.name()));
        List<ConstraintAttributeContext> attributes = node.constraintAttribute();
        boolean keepsDeferral = ConstraintReader.deferral(attributes, Deferral.INITIALLY_DEFERRED)
                != ConstraintReader.deferral(attributes, Deferral.NOT_DEFERRABLE);
        Deferral deferral = ConstraintReader.deferral(attributes, Deferral.NOT_DEFERRABLE);
        boolean setsEnforced = ConstraintReader.ends(attributes, SqlParser.ENFORCED);
        boolean enforced = !ConstraintReader.negates(attributes, SqlParser.ENFORCED);
        boolean validates = node.VALIDATE() != null;
        return draft -> {
            if (draft.find(id) == null && isNotNull(draft, id)) {
                if (!validates) {
                    draft.warn("ignored: INHERIT and NO INHERIT are not managed on a NOT NULL constraint");
                }
                return;
            }
            Constraint old = draft.require(id, Constraint.class);
            draft.replace(new Constraint(
                    name,
                    old.name(),
                    old.body(),
                    keepsDeferral ? old.deferral() : deferral,
                    setsEnforced ? enforced : validates || old.valid(),
                    setsEnforced ? enforced : old.enforced()));
        };
    }

    private static boolean isNotNull(SchemaDraft draft, ObjectId constraint) {
        return ColumnReader.isGeneratedNotNullName(constraint.name())
                || draft.tables().require(constraint.parentName()).columns().stream()
                        .anyMatch(column -> constraint.name().equals(column.notNullName()));
    }

    private Consumer<SchemaDraft> dropMember(DropMemberContext node, Name name, boolean onlyIt) {
        ObjectId id = ObjectId.member(
                node.CONSTRAINT() != null ? Kind.CONSTRAINT : Kind.COLUMN, name, source.value(node.name()));
        boolean ifExists = node.ifExists() != null;
        return draft -> {
            if (draft.origin(id) == null && !ifExists) {
                draft.warn("ignored DROP: " + id + " is not declared before it");
            } else if (id.kind() == Kind.CONSTRAINT) {
                draft.remove(id);
            } else {
                draft.tables().dropColumn(name, onlyIt, id.name());
            }
        };
    }

    private Consumer<SchemaDraft> attach(AttachContext node, Name parent) {
        Name child = in.relation(node.qualifiedName());
        Mark mark = in.mark(node);
        if (node.DETACH() != null) {
            return draft -> Lineage.leave(draft, child, parent, mark);
        }
        Table.Partition partition = TableReader.partition(in, parent, node.partitionBound());
        return draft -> Lineage.attach(draft, child, partition, mark);
    }

    private Consumer<SchemaDraft> inherit(InheritContext node, Name child) {
        Name parent = in.relation(node.qualifiedName());
        Mark mark = in.mark(node);
        return node.NO() != null
                ? draft -> Lineage.leave(draft, child, parent, mark)
                : draft -> Lineage.inherit(draft, child, parent);
    }

    private Consumer<SchemaDraft> storage(StorageChangeContext node, Name name) {
        UnaryOperator<Storage> change = StorageReader.change(source, node);
        boolean changesLogging = node.LOGGED() != null || node.UNLOGGED() != null;
        return draft -> {
            StorageReader.apply(draft, name, change);
            if (changesLogging && draft.outside().majorVersion() >= 15) {
                boolean unlogged = draft.tables().require(name).storage().unlogged();
                for (SchemaObject object : draft.tiedTo(name)) {
                    if (object instanceof Sequence sequence) {
                        draft.replace(new Sequence(sequence.name(), sequence.options(), unlogged, sequence.owner()));
                    }
                }
            }
        };
    }
}
