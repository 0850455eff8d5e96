package com.sillysoft.lux;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The move in an engine's reply. The protocol puts it ahead of the plan and the alternatives, and
 * it is a flat object, so the host needs nothing but the JDK to read it.
 */
final class Reply {
    private static final Pattern MOVE = Pattern.compile("\"move\"\\s*:\\s*\\{([^{}]*)}");
    private static final Pattern FIELD =
            Pattern.compile("\"(\\w+)\"\\s*:\\s*(?:\"([^\"]*)\"|(\\[[^]]*]|[^,\\s]+))");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"");

    private final Map<String, String> fields = new HashMap<>();

    Reply(String line) {
        Matcher move = MOVE.matcher(line);
        IllegalMove.unless(move.find(), "the reply holds no move");
        for (Matcher field = FIELD.matcher(move.group(1)); field.find(); ) {
            fields.put(field.group(1), field.group(2) != null ? field.group(2) : field.group(3));
        }
    }

    String text(String key) {
        if (!fields.containsKey(key)) throw new IllegalMove("the move has no " + key);
        return fields.get(key);
    }

    int number(String key) {
        try {
            return Integer.parseInt(text(key));
        } catch (NumberFormatException notWhole) {
            throw new IllegalMove(key + " is not a whole number");
        }
    }

    int stopAt() {
        return fields.containsKey("stop_at") ? number("stop_at") : 1;
    }

    List<String> cards() {
        return QUOTED.matcher(text("cards")).results().map(card -> card.group(1)).toList();
    }
}
