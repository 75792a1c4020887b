package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.serving.Deployment;
import dev.paceproof.simulator.serving.Grammar;
import dev.paceproof.simulator.serving.Refusal;
import java.util.ArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Of llama.cpp's grammars, the one that forces a row of token ids. Any other is ignored. */
final class TokenGrammar {
    private static final Pattern HEAD = Pattern.compile("\\s*root\\s*::=(?=\\s*<\\[)");
    private static final Pattern TOKEN = Pattern.compile("\\G\\s*<\\[(\\d{1,10})]>");
    private static final String UNREADABLE = "Failed to initialize samplers: failed to parse grammar";

    private TokenGrammar() {}

    static Grammar read(String grammar, Deployment deployment) {
        Matcher head = HEAD.matcher(grammar);
        if (!head.lookingAt()) {
            return Grammar.NONE;
        }
        String rule = grammar.substring(head.end()).stripTrailing();
        var ids = new ArrayList<Integer>();
        int end = 0;
        Matcher token = TOKEN.matcher(rule);
        while (token.find() && Long.parseLong(token.group(1)) <= Integer.MAX_VALUE) {
            ids.add(Integer.parseInt(token.group(1)));
            end = token.end();
        }
        if (end < rule.length() || !deployment.tokenGrammar()) {
            throw Refusal.badRequest(UNREADABLE);
        }
        return new Grammar.Tokens(ids);
    }
}
