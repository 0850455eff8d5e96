package com.sillysoft.lux;

import java.util.Arrays;
import java.util.List;

/** What one bot may ask and order. An order is clamped to a legal move, or else ignored. */
public final class Board {
    private static final int REFUSED = -1;
    private static final int UNDECIDED = 0;
    private static final int WON = 7;
    private static final int LOST = 13;

    private final Referee referee;
    private final Country[] countries;
    private final int player;
    private final Runnable afterConquest;

    Board(Referee referee, int player, Runnable afterConquest) {
        this.referee = referee;
        this.countries = referee.world.countries;
        this.player = player;
        this.afterConquest = afterConquest;
    }

    public boolean cashCards(Card first, Card second, Card third) {
        List<Card> set = Arrays.asList(first, second, third);
        if (!referee.canTrade(set)) return false;
        referee.trade(set);
        return true;
    }

    public void placeArmies(int armies, Country on) {
        placeArmies(armies, on.code);
    }

    public void placeArmies(int armies, int code) {
        int allowed = Math.min(armies, referee.mostToPlace(countries[code]));
        // In the set-up, the turn has passed as soon as the bot has placed its last army.
        if (allowed > 0 && referee.mover == player) referee.place(countries[code], allowed);
    }

    public int attack(Country from, Country to, boolean toTheEnd) {
        return attack(from.code, to.code, toTheEnd);
    }

    public int attack(int fromCode, int toCode, boolean toTheEnd) {
        Country from = countries[fromCode];
        Country to = countries[toCode];
        if (!referee.canAttack(from, to)) return REFUSED;
        referee.attack(from, to, toTheEnd ? 1 : Math.max(2, from.armies - 1));
        if (to.owner != player) return from.armies == 1 ? LOST : UNDECIDED;
        afterConquest.run();
        return WON;
    }

    public int fortifyArmies(int armies, Country from, Country to) {
        return fortifyArmies(armies, from.code, to.code);
    }

    /** Returns 1 if any army moved and 0 if none could. */
    public int fortifyArmies(int armies, int fromCode, int toCode) {
        Country from = countries[fromCode];
        Country to = countries[toCode];
        if (!referee.canFortify(from, to)) return REFUSED;
        int allowed = Math.min(armies, referee.mostToFortify(from));
        if (allowed <= 0) return 0;
        referee.fortify(from, to, allowed);
        return 1;
    }

    public Country[] getCountries() {
        return countries;
    }

    public int getNumberOfContinents() {
        return referee.world.continents.size();
    }

    public int getContinentBonus(int continent) {
        return referee.world.continents.get(continent).bonus();
    }

    public String getContinentName(int continent) {
        return referee.world.continents.get(continent).name();
    }

    public int getNumberOfPlayers() {
        return referee.players;
    }

    public String getPlayerName(int who) {
        return Json.PLAYERS.get(who);
    }

    public int getPlayerIncome(int who) {
        return referee.world.income(who);
    }

    public int getPlayerCards(int who) {
        return referee.cards.hand(who).size();
    }

    public int getNextCardSetValue() {
        return referee.cards.nextSetValue();
    }

    public boolean tookOverACountry() {
        return referee.conquered;
    }

    public boolean useCards() {
        return true;
    }
}
