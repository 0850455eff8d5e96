% Attacks on a threshold, like medium. It also masses its armies, goes for continents and breaks
% its rivals', hunts weak players for their cards, and sprints when the goal is in reach.

:- use_module(library(risk_tactics)).

% All new armies go to the stack with the most to gain.
place_army(Player, Territory) :-
    to_place(New),
    best(Score, Territory, promise(Player, Territory, New, Score)).

place_count(_, _, Armies) :-
    to_place(Armies).

promise(Player, From, New, Score) :-
    border(Player, From),
    army(From, Stack),
    Attackers is min(1000, Stack + New - 1),
    aggregate_all(bag(Gain), gain(Player, From, Attackers, Gain), Gains),
    max_list(Gains, Best),
    sum_list(Gains, All),
    Score is Best + 0.2 * All + 0.3 * sqrt(Stack).

gain(Player, From, Attackers, Gain) :-
    front(Player, From, To),
    army(To, Defenders),
    victory(Attackers, Defenders, Chance),
    worth(Player, To, Worth),
    Gain is Chance * Worth / sqrt(Defenders).

attack(Player, From, To) :-
    threshold(Player, Threshold),
    best(Score, From-To,
         ( front(Player, From, To),
           attack_chance(From, To, Chance),
           Chance >= Threshold,
           worth(Player, To, Worth),
           army(To, Defenders),
           Score is Chance * Worth / sqrt(Defenders) )).

threshold(Player, 0.2) :-
    goal(territories(Goal)),
    aggregate_all(count, ( owner(_, Own), ( Own = Player ; teammate(Player, Own) ) ), Held),
    Goal - Held =< 2,
    !.
threshold(Player, Threshold) :-
    (   rivals(Player, 1) -> Usual = 0.5
    ;   conquered(Player) -> Usual = 0.8
    ;   Usual = 0.6  % the first conquest of a turn earns a card
    ),
    patience(Usual, Threshold).

worth(Player, Territory, Worth) :-
    owner(Territory, Rival),
    in_continent(Territory, Continent),
    continent(Continent, Bonus),
    missing(Player, Continent, Mine),
    ( missing(Rival, Continent, 0) -> Broken = Bonus ; Broken = 0 ),
    prey(Rival, Prey),
    Worth is 1 + max(0, Bonus) / Mine + max(0, Broken) + Prey.

missing(Player, Continent, Count) :-
    aggregate_all(count, ( in_continent(Each, Continent), \+ owner(Each, Player) ), Count).

prey(Rival, Prey) :-
    card_count(Rival, Cards),
    (   Cards > 0, holdings(Rival, Held), Held =< 3
    ->  Prey is 2 * Cards / Held
    ;   Prey = 0
    ).

holdings(Player, Count) :-
    aggregate_all(count, owner(_, Player), Count).

rivals(Player, Count) :-
    aggregate_all(count,
                  ( player(Rival), Rival \== Player, \+ neutral(Rival),
                    \+ teammate(Player, Rival), \+ eliminated(Rival) ),
                  Count).

% The stack stays together, on whichever side has more to attack.
occupy(Player, From, To, Armies) :-
    aggregate_all(count, front(Player, From, _), Behind),
    aggregate_all(count, front(Player, To, _), Ahead),
    ( Ahead > 0, Ahead + 1 >= Behind -> army(From, Armies) ; Behind > 0 -> Armies = 0 ).

move(Player, From, To) :-
    towards_front(Player, From, To).
