package dev.paceproof.load.stream;

/** Server-sent events of the chat API. JSON is written with single quotes. */
public final class Events {
    public static final String DONE = "data: [DONE]\n\n";

    private Events() {}

    public static String data(String json) {
        return "data: " + json.replace('\'', '"') + "\n\n";
    }

    public static String choice(String fields, String more) {
        return data("{'id':'c1','object':'chat.completion.chunk','choices':[{'index':0," + fields + "}]" + more + "}");
    }

    public static String delta(String fields) {
        return choice("'delta':{" + fields + "},'finish_reason':null", "");
    }

    public static String content(String text) {
        return delta("'content':'" + text + "'");
    }

    public static String finish(String reason) {
        return choice("'delta':{},'finish_reason':'" + reason + "'", "");
    }

    public static String usageField(long tokens) {
        return ",'usage':{'prompt_tokens':9,'completion_tokens':" + tokens + "}";
    }

    public static String ending(long tokens) {
        return finish("length") + data("{'choices':[]" + usageField(tokens) + "}") + DONE;
    }

    public static String answer(int tokens) {
        return content(" word").repeat(tokens) + ending(tokens);
    }
}
