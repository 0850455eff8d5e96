package com.sillysoft.lux;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Positions in searchrisk's format. No name on the classic board needs escaping. */
final class Json {
    static final List<String> PLAYERS = List.of("red", "blue", "green", "yellow", "black", "pink");

    private Json() {}

    /** The position as the mover sees it: its own cards, and the others' counts. */
    static String position(Referee referee, String fortify) {
        StringBuilder out = new StringBuilder(2560);
        out.append("{\"rules\":").append(rules(referee.cards, fortify));
        out.append(",\"players\":").append(strings(PLAYERS.subList(0, referee.players)));
        out.append(",\"to_move\":\"").append(PLAYERS.get(referee.mover));
        out.append("\",\"phase\":\"").append(referee.phase.name().toLowerCase(Locale.ROOT));
        out.append("\",\"round\":").append(referee.round);
        out.append(",\"sets_traded\":").append(referee.cards.setsTraded);
        out.append(",\"conquered\":").append(referee.conquered);
        out.append(",\"cards\":").append(hands(referee));
        out.append(phaseField(referee));
        appendTerritories(out.append(",\"territories\":"), referee.world);
        return out.append('}').toString();
    }

    static String cards(Cards cards, List<Card> some) {
        return strings(some.stream().map(cards::spell).toList());
    }

    private static String strings(List<String> items) {
        return items.isEmpty() ? "[]" : "[\"" + String.join("\",\"", items) + "\"]";
    }

    private static String rules(Cards cards, String fortify) {
        return "{\"cards\":" + (cards.flat ? "[" + Cards.FLAT_VALUE + "]" : "\"progressive\"")
                + ",\"cash_after_kill\":" + Cards.FORCED_TRADE
                + ",\"card_bonus\":\"each\",\"fortify\":\"" + fortify
                + "\",\"setup_batch\":" + Referee.SETUP_BATCH
                + ",\"round_limit\":" + Referee.ROUND_LIMIT + "}";
    }

    private static String hands(Referee referee) {
        StringJoiner hands = new StringJoiner(",", "{", "}");
        for (int player = 0; player < referee.players; player++) {
            List<Card> hand = referee.cards.hand(player);
            if (hand.isEmpty()) continue;
            String seen = player == referee.mover ? cards(referee.cards, hand) : "" + hand.size();
            hands.add("\"" + PLAYERS.get(player) + "\":" + seen);
        }
        return hands.toString();
    }

    private static String phaseField(Referee referee) {
        return switch (referee.phase) {
            case SETUP, PLACE -> ",\"to_place\":" + referee.toPlace;
            case OCCUPY -> ",\"occupy\":{" + route(referee.conquest.from(), referee.conquest.to())
                    + ",\"min\":" + referee.conquest.fewest() + "}";
            case FORTIFY -> moved(referee.world);
            case ATTACK, OVER -> "";
        };
    }

    static String route(Country from, Country to) {
        return "\"from\":\"" + from.name + "\",\"to\":\"" + to.name + "\"";
    }

    private static String moved(World world) {
        StringJoiner moved = new StringJoiner(",", ",\"moved\":{", "}").setEmptyValue("");
        for (Country country : world.countries) {
            if (country.moved > 0) moved.add("\"" + country.name + "\":" + country.moved);
        }
        return moved.toString();
    }

    private static void appendTerritories(StringBuilder out, World world) {
        for (Country country : world.countries) {
            out.append(country.code == 0 ? "{\"" : ",\"").append(country.name);
            out.append("\":{\"owner\":\"").append(PLAYERS.get(country.owner));
            out.append("\",\"armies\":").append(country.armies).append('}');
        }
        out.append('}');
    }
}
