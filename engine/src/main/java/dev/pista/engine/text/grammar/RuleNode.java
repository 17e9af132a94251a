package dev.pista.engine.text.grammar;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.antlr.v4.runtime.tree.TerminalNodeImpl;

/**
 * A node of the generated parser's tree. Readers ask each node for many children that it lacks, and ANTLR's own searches,
 * which allow for any subclass, are slow without the optimising compiler.
 */
public class RuleNode extends ParserRuleContext {
    public RuleNode(ParserRuleContext parent, int invokingState) {
        super(parent, invokingState);
        children = new ArrayList<>(2);
    }

    @Override
    public <T extends ParserRuleContext> T getRuleContext(Class<? extends T> type, int index) {
        int skip = index;
        for (int i = 0; i < children.size(); i++) {
            Object child = children.get(i);
            if (child.getClass() == type && skip-- == 0) {
                return type.cast(child);
            }
        }
        return null;
    }

    @Override
    public <T extends ParserRuleContext> List<T> getRuleContexts(Class<? extends T> type) {
        List<T> found = new ArrayList<>();
        for (int i = 0; i < children.size(); i++) {
            Object child = children.get(i);
            if (child.getClass() == type) {
                found.add(type.cast(child));
            }
        }
        return found;
    }

    @Override
    public TerminalNode getToken(int type, int index) {
        int skip = index;
        for (int i = 0; i < children.size(); i++) {
            if (children.get(i) instanceof TerminalNodeImpl token && token.symbol.getType() == type && skip-- == 0) {
                return token;
            }
        }
        return null;
    }
}
