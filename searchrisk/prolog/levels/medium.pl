% Shores up its weakest border, and attacks when victory is likely.

:- use_module(library(risk_tactics)).

% In a long game it builds one stack instead, which breaks a deadlock.
place_army(Player, Territory) :-
    restless,
    !,
    best(Stack, Territory, ( border(Player, Territory), army(Territory, Stack) )).
place_army(Player, Territory) :-
    best(Danger, Territory, danger(Player, Territory, Danger)).

danger(Player, Territory, Danger) :-
    border(Player, Territory),
    threat(Player, Territory, Threat),
    army(Territory, Defenders),
    victory(Threat, Defenders, Danger).

attack(Player, From, To) :-
    best(Chance, From-To, ( front(Player, From, To), attack_chance(From, To, Chance) )),
    patience(0.78, Threshold),
    Chance >= Threshold.

move(Player, From, To) :-
    towards_front(Player, From, To).
