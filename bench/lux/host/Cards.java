package com.sillysoft.lux;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The deck, the discards, the hands and the worth of the next set. */
final class Cards {
    static final int FORCED_TRADE = 5;
    static final int FLAT_VALUE = 5;
    private static final int WILD = 3;
    /** In the order of the SDK's symbol numbers. */
    private static final String[] SYMBOLS = {"cavalry", "artillery", "infantry", "wild"};

    final boolean flat;
    int setsTraded;
    private final Country[] countries;
    private final Random random;
    private final List<List<Card>> hands = new ArrayList<>();
    private final List<Card> deck = new ArrayList<>();
    private final List<Card> discards = new ArrayList<>();

    Cards(Country[] countries, int players, boolean flat, Random random) {
        this.countries = countries;
        this.flat = flat;
        this.random = random;
        for (int player = 0; player < players; player++) hands.add(new ArrayList<>());
        for (Country country : countries) discards.add(new Card(country.code, country.code % 3));
        discards.add(new Card(-1, WILD));
        discards.add(new Card(-1, WILD));
    }

    List<Card> hand(int player) {
        return hands.get(player);
    }

    int nextSetValue() {
        if (flat) return FLAT_VALUE;
        return setsTraded < 5 ? 4 + 2 * setsTraded : 5 * (setsTraded - 2);
    }

    Card draw(int player) {
        if (deck.isEmpty()) {
            deck.addAll(discards);
            discards.clear();
            Collections.shuffle(deck, random);
        }
        Card card = deck.remove(deck.size() - 1);
        hand(player).add(card);
        return card;
    }

    boolean holdsSet(int player, List<Card> set) {
        List<Card> rest = new ArrayList<>(hand(player));
        for (Card card : set) {
            if (!rest.remove(card)) return false;
        }
        return set.size() == 3 && Card.isASet(set.get(0), set.get(1), set.get(2));
    }

    /** Discards the set and returns its worth. */
    int trade(int player, List<Card> set) {
        int value = nextSetValue();
        for (Card card : set) hand(player).remove(card);
        discards.addAll(set);
        setsTraded++;
        return value;
    }

    void inherit(int heir, int victim) {
        hand(heir).addAll(hand(victim));
        hand(victim).clear();
    }

    /** The territory on the card, or null for a wild. */
    Country shownOn(Card card) {
        return card.getSymbol() == WILD ? null : countries[card.getCode()];
    }

    String spell(Card card) {
        Country shown = shownOn(card);
        return SYMBOLS[card.getSymbol()] + (shown == null ? "" : ":" + shown.name);
    }

    Card find(int player, String spelling) {
        for (Card card : hand(player)) {
            if (spell(card).equals(spelling)) return card;
        }
        throw new IllegalMove("the hand has no card " + spelling);
    }
}
