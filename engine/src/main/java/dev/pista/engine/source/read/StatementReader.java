package dev.pista.engine.source.read;

import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.draft.Outside;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.AlterDefinitionContext;
import dev.pista.engine.text.grammar.SqlParser.AlterDomainContext;
import dev.pista.engine.text.grammar.SqlParser.AlterExtensionContext;
import dev.pista.engine.text.grammar.SqlParser.AlterIndexContext;
import dev.pista.engine.text.grammar.SqlParser.AlterObjectContext;
import dev.pista.engine.text.grammar.SqlParser.AlterPolicyContext;
import dev.pista.engine.text.grammar.SqlParser.AlterPublicationContext;
import dev.pista.engine.text.grammar.SqlParser.AlterRoutineContext;
import dev.pista.engine.text.grammar.SqlParser.AlterSequenceContext;
import dev.pista.engine.text.grammar.SqlParser.AlterStatisticsContext;
import dev.pista.engine.text.grammar.SqlParser.AlterTableContext;
import dev.pista.engine.text.grammar.SqlParser.AlterTypeContext;
import dev.pista.engine.text.grammar.SqlParser.ClusterContext;
import dev.pista.engine.text.grammar.SqlParser.CommentContext;
import dev.pista.engine.text.grammar.SqlParser.CreateDefinitionContext;
import dev.pista.engine.text.grammar.SqlParser.CreateDomainContext;
import dev.pista.engine.text.grammar.SqlParser.CreateExtensionContext;
import dev.pista.engine.text.grammar.SqlParser.CreateIndexContext;
import dev.pista.engine.text.grammar.SqlParser.CreatePolicyContext;
import dev.pista.engine.text.grammar.SqlParser.CreatePublicationContext;
import dev.pista.engine.text.grammar.SqlParser.CreateRoutineContext;
import dev.pista.engine.text.grammar.SqlParser.CreateRuleContext;
import dev.pista.engine.text.grammar.SqlParser.CreateSchemaContext;
import dev.pista.engine.text.grammar.SqlParser.CreateSequenceContext;
import dev.pista.engine.text.grammar.SqlParser.CreateStatisticsContext;
import dev.pista.engine.text.grammar.SqlParser.CreateTableContext;
import dev.pista.engine.text.grammar.SqlParser.CreateTriggerContext;
import dev.pista.engine.text.grammar.SqlParser.CreateTypeContext;
import dev.pista.engine.text.grammar.SqlParser.CreateViewContext;
import dev.pista.engine.text.grammar.SqlParser.DefaultPrivilegesContext;
import dev.pista.engine.text.grammar.SqlParser.DropContext;
import dev.pista.engine.text.grammar.SqlParser.GrantContext;
import dev.pista.engine.text.grammar.SqlParser.RefreshContext;
import dev.pista.engine.text.grammar.SqlParser.ResetSettingContext;
import dev.pista.engine.text.grammar.SqlParser.SetContext;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;

/** Reads one statement. It never fails: a mistake becomes a problem of the reading. */
public final class StatementReader {
    private StatementReader() {}

    public static ParsedStatement read(Chunk chunk, String lineEnd, FileSettings settings, Outside outside) {
        StatementScope in = new StatementScope(chunk, lineEnd, settings, outside);
        try {
            if (chunk.form() != Chunk.Form.SQL) {
                OtherStatements.readScriptLine(in);
            } else if (!chunk.code().isEmpty()) {
                TokenChecks.checkStatement(in.source());
                if (!readExecute(in) && !SettingReader.readAuthorization(in) && !OtherStatements.read(in)) {
                    SettingReader.requireStandardStrings(in);
                    dispatch(
                            in, Grammar.parse(in.source(), SqlParser::statement).getChild(0));
                }
            }
        } catch (Mistake mistake) {
            in.fail(mistake);
        }
        return in.finish();
    }

    private static boolean readExecute(StatementScope in) {
        List<Directives.Written> written =
                in.directives().takeWritten(0, DirectiveKind.EXECUTE, DirectiveKind.EXECUTE_FIRST);
        if (written.isEmpty()) {
            return false;
        }
        Directives.Written last = written.get(written.size() - 1);
        if (written.stream().anyMatch(other -> other.directive() != last.directive())) {
            throw new Mistake(
                    "-- pista:execute and -- pista:execute-first cannot both apply to one statement", last.span());
        }
        OtherStatements.requireKnownStart(in.source());
        TokenChecks.checkNoStatementWithin(in.source(), 1);
        Span whole = in.source().whole();
        String sql = in.source().withLineFeeds(in.source().chunk().text().substring(whole.start(), whole.end())) + ";";
        String check = DirectiveArguments.sql(last);
        boolean first = last.directive() == DirectiveKind.EXECUTE_FIRST;
        Chunk chunk = in.source().chunk();
        // A plan would otherwise reset the target ahead of each run, and for good where the check is false.
        boolean setsIndexTarget = chunk.has(0, "alter")
                && chunk.has(1, "index")
                && chunk.code().stream().anyMatch(lexeme -> lexeme.is("statistics"));
        if (setsIndexTarget || Set.of("do", "call", "select").contains(chunk.word(0))) {
            in.leaveUnread(UnreadStatement.Form.EXECUTED);
        }
        in.emit(Phase.OBJECTS, whole, draft -> draft.execute(sql, check.isEmpty() ? null : check, first));
        return true;
    }

    static void dispatch(StatementScope in, ParseTree node) {
        switch (((ParserRuleContext) node).getRuleIndex()) {
            case SqlParser.RULE_createTable -> TableReader.create(in, (CreateTableContext) node);
            case SqlParser.RULE_alterTable -> AlterTableReader.read(in, (AlterTableContext) node);
            case SqlParser.RULE_createIndex -> IndexReader.create(in, (CreateIndexContext) node);
            case SqlParser.RULE_alterIndex -> IndexReader.alter(in, (AlterIndexContext) node);
            case SqlParser.RULE_createStatistics -> StatisticsReader.create(in, (CreateStatisticsContext) node);
            case SqlParser.RULE_alterStatistics -> StatisticsReader.alter(in, (AlterStatisticsContext) node);
            case SqlParser.RULE_createView -> ViewReader.create(in, (CreateViewContext) node);
            case SqlParser.RULE_refresh -> ViewReader.refresh(in, (RefreshContext) node);
            case SqlParser.RULE_cluster -> StorageReader.cluster(in, (ClusterContext) node);
            case SqlParser.RULE_createSequence -> SequenceReader.create(in, (CreateSequenceContext) node);
            case SqlParser.RULE_alterSequence -> SequenceReader.alter(in, (AlterSequenceContext) node);
            case SqlParser.RULE_createType -> UserTypeReader.create(in, (CreateTypeContext) node);
            case SqlParser.RULE_alterType -> UserTypeReader.alter(in, (AlterTypeContext) node);
            case SqlParser.RULE_createDomain -> DomainReader.create(in, (CreateDomainContext) node);
            case SqlParser.RULE_alterDomain -> DomainReader.alter(in, (AlterDomainContext) node);
            case SqlParser.RULE_createRoutine -> RoutineReader.create(in, (CreateRoutineContext) node);
            case SqlParser.RULE_alterRoutine -> RoutineReader.alter(in, (AlterRoutineContext) node);
            case SqlParser.RULE_createTrigger -> TriggerReader.trigger(in, (CreateTriggerContext) node);
            case SqlParser.RULE_createRule -> TriggerReader.rule(in, (CreateRuleContext) node);
            case SqlParser.RULE_createPolicy -> PolicyReader.create(in, (CreatePolicyContext) node);
            case SqlParser.RULE_alterPolicy -> PolicyReader.alter(in, (AlterPolicyContext) node);
            case SqlParser.RULE_createSchema -> NamespaceReader.schema(in, (CreateSchemaContext) node);
            case SqlParser.RULE_createExtension -> NamespaceReader.extension(in, (CreateExtensionContext) node);
            case SqlParser.RULE_alterExtension -> NamespaceReader.alterExtension(in, (AlterExtensionContext) node);
            case SqlParser.RULE_createPublication -> PublicationReader.create(in, (CreatePublicationContext) node);
            case SqlParser.RULE_alterPublication -> PublicationReader.alter(in, (AlterPublicationContext) node);
            case SqlParser.RULE_createDefinition -> DefinitionStatement.create(in, (CreateDefinitionContext) node);
            case SqlParser.RULE_alterDefinition -> DefinitionStatement.alter(in, (AlterDefinitionContext) node);
            case SqlParser.RULE_alterObject -> AnyObjectReader.alter(in, (AlterObjectContext) node);
            case SqlParser.RULE_comment -> AnyObjectReader.comment(in, (CommentContext) node);
            case SqlParser.RULE_drop -> AnyObjectReader.drop(in, (DropContext) node);
            case SqlParser.RULE_grant -> PrivilegeReader.grant(in, (GrantContext) node);
            case SqlParser.RULE_defaultPrivileges -> PrivilegeReader.defaults(in, (DefaultPrivilegesContext) node);
            case SqlParser.RULE_set -> SettingReader.set(in, (SetContext) node);
            case SqlParser.RULE_resetSetting -> SettingReader.reset(in, (ResetSettingContext) node);
            default ->
                throw new IllegalStateException(
                        "no reader for " + node.getClass().getSimpleName());
        }
    }
}
