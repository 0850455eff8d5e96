package com.sillysoft.lux;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * One game. It changes only through the moves of the engine protocol, each checked and recorded.
 * It shares no code with the engine, so each is a check on the other's rules.
 */
final class Referee {
    enum Phase { SETUP, PLACE, ATTACK, OCCUPY, FORTIFY, OVER }

    record Conquest(Country from, Country to, int fewest) {}

    static final int NOBODY = -1;
    static final int SETUP_BATCH = 4;
    static final int ROUND_LIMIT = 300;
    private static final int OWNED_CARD_BONUS = 2;

    final World world;
    final Cards cards;
    final int players;
    final Random random;
    GameRecord record = GameRecord.DISCARD;
    Phase phase;
    int mover;
    int toPlace;
    int round = 1;
    boolean conquered;
    Conquest conquest;
    int winner = NOBODY;

    Referee(World world, int players, boolean flatCards, boolean randomArmies, Random random) {
        this.world = world;
        this.players = players;
        this.random = random;
        cards = new Cards(world.countries, players, flatCards, random);
        dealTerritories();
        if (randomArmies) scatterArmies();
        continueSetup(0);
    }

    private void dealTerritories() {
        List<Country> pile = new ArrayList<>(List.of(world.countries));
        Collections.shuffle(pile, random);
        for (int i = 0; i < pile.size(); i++) {
            pile.get(i).owner = i % players;
            pile.get(i).armies = 1;
        }
    }

    private void scatterArmies() {
        for (int player = 0; player < players; player++) {
            List<Country> held = world.heldBy(player);
            for (int left = startingArmiesLeft(player); left > 0; left--) {
                held.get(random.nextInt(held.size())).armies++;
            }
        }
    }

    private int startingArmiesLeft(int player) {
        return (10 - players) * Math.round(0.12f * world.countries.length) - world.armiesOf(player);
    }

    private void continueSetup(int next) {
        for (int step = 0; step < players; step++) {
            mover = (next + step) % players;
            toPlace = Math.min(SETUP_BATCH, startingArmiesLeft(mover));
            if (toPlace > 0) {
                phase = Phase.SETUP;
                return;
            }
        }
        beginTurn(0);
    }

    private void beginTurn(int player) {
        mover = player;
        phase = Phase.PLACE;
        toPlace = world.income(player);
        conquered = false;
    }

    boolean mustTrade() {
        return phase == Phase.PLACE && cards.hand(mover).size() >= Cards.FORCED_TRADE;
    }

    boolean canTrade(List<Card> set) {
        return phase == Phase.PLACE && (!conquered || mustTrade()) && cards.holdsSet(mover, set);
    }

    void trade(List<Card> set) {
        IllegalMove.unless(canTrade(set), "these cards cannot be traded now");
        toPlace += cards.trade(mover, set);
        for (Card card : set) {
            Country shown = cards.shownOn(card);
            if (shown != null && shown.owner == mover) shown.armies += OWNED_CARD_BONUS;
        }
        record.trade(cards, set);
    }

    int mostToPlace(Country on) {
        boolean placing = phase == Phase.SETUP || phase == Phase.PLACE && !mustTrade();
        return placing && on.owner == mover ? toPlace : 0;
    }

    void place(Country on, int armies) {
        IllegalMove.unless(armies >= 1 && armies <= mostToPlace(on), "cannot place that there now");
        on.armies += armies;
        toPlace -= armies;
        record.place(on, armies);
        if (toPlace > 0) return;
        if (phase == Phase.SETUP) continueSetup(mover + 1);
        else phase = Phase.ATTACK;
    }

    boolean canAttack(Country from, Country to) {
        return phase == Phase.ATTACK
                && from.owner == mover && to.owner != mover && from.armies > 1 && from.canGoto(to);
    }

    void attack(Country from, Country to, int stopAt) {
        IllegalMove.unless(canAttack(from, to) && stopAt >= 1, "cannot make that attack now");
        boolean singleRoll = stopAt > 1 && stopAt >= from.armies - 1;
        int dice;
        do {
            dice = Dice.roll(from, to, random);
        } while (!singleRoll && to.armies > 0 && from.armies > stopAt);
        record.attack(from, to, stopAt);
        if (to.armies == 0) conquer(new Conquest(from, to, dice));
    }

    private void conquer(Conquest won) {
        int victim = won.to().owner;
        won.to().owner = mover;
        conquest = won;
        conquered = true;
        phase = Phase.OCCUPY;
        if (world.countHeld(victim) > 0) return;
        cards.inherit(mover, victim);
        if (world.countHeld(mover) == world.countries.length) {
            winner = mover;
            phase = Phase.OVER;
        }
    }

    void occupy(int armies) {
        IllegalMove.unless(
                phase == Phase.OCCUPY && armies >= conquest.fewest() && armies < conquest.from().armies,
                "cannot occupy with that many now");
        conquest.from().armies -= armies;
        conquest.to().armies = armies;
        phase = cards.hand(mover).size() >= Cards.FORCED_TRADE ? Phase.PLACE : Phase.ATTACK;
        record.occupy(armies);
    }

    void endAttack() {
        IllegalMove.unless(phase == Phase.ATTACK, "not in the attack phase");
        phase = Phase.FORTIFY;
        record.endAttack();
    }

    boolean canFortify(Country from, Country to) {
        return phase == Phase.FORTIFY && from.owner == mover && to.owner == mover && from.canGoto(to);
    }

    int mostToFortify(Country from) {
        return Math.min(from.getMoveableArmies(), from.armies - 1);
    }

    void fortify(Country from, Country to, int armies) {
        IllegalMove.unless(
                canFortify(from, to) && armies >= 1 && armies <= mostToFortify(from),
                "cannot fortify like that now");
        from.armies -= armies;
        to.armies += armies;
        to.moved += armies;
        record.fortify(from, to, armies);
    }

    void endTurn() {
        IllegalMove.unless(phase == Phase.FORTIFY, "not in the fortify phase");
        record.endTurn(cards, conquered ? cards.draw(mover) : null);
        for (Country country : world.countries) country.moved = 0;
        int next = (mover + 1) % players;
        while (world.countHeld(next) == 0) next = (next + 1) % players;
        if (next < mover) round++;
        if (round > ROUND_LIMIT) phase = Phase.OVER;
        else beginTurn(next);
    }
}
