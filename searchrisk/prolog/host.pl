% Loads a bot's rules and puts the game's questions to them. interpreter.py is the other half.
% The facts live in `user`, which the bot's own module inherits from.

:- module(risk_host, []).
:- use_module(library(lists)).
:- use_module(library(apply)).

:- dynamic rules_module/1, loading/0, load_fault/1, territory_number/2, known_chance/2.
:- set_prolog_flag(stack_limit, 256_000_000).
:- prolog_load_context(directory, Here), assertz(user:file_search_path(library, Here)).

most_inferences(20_000_000).

user:victory(Attackers, Defenders, Chance) :-
    army_count(Attackers),
    army_count(Defenders),
    Battle is (Attackers << 32) + Defenders,
    (   known_chance(Battle, Found)
    ->  true
    ;   user:risk_win_chance(Attackers, Defenders, Found),
        assertz(known_chance(Battle, Found))
    ),
    Chance = Found.

forget_chances :- retractall(known_chance(_, _)).

army_count(Count) :- var(Count), !, between(0, 100, Count).
army_count(Count) :- between(0, 1_000_000, Count).

%!  guarded(+Goal, -Fault) is semidet.
%   Runs Goal once. Fault is [], or the character codes of what went wrong.
guarded(Goal, Fault) :-
    most_inferences(Most),
    catch(call_with_inference_limit(once(Goal), Most, Result), Error, true),
    !,
    (   nonvar(Error)
    ->  describe(Error, Fault)
    ;   Result == inference_limit_exceeded
    ->  describe(inference_limit_exceeded, Fault)
    ;   Fault = []
    ).

describe(inference_limit_exceeded, Codes) :- !,
    most_inferences(Most),
    format(codes(Codes), "cut off after ~D inferences; does it loop?", [Most]).
describe(error(resource_error(_), _), `cut off, out of memory; does it loop?`) :- !.
describe(fault(Format, Arguments), Codes) :- !,
    format(codes(Codes), Format, Arguments).
describe(error(existence_error(procedure, _:Predicate), _), Codes) :- !,
    format(codes(Codes), "unknown predicate ~q", [Predicate]).
describe(Error, Codes) :-
    phrase(prolog:translate_message(Error), Lines),
    with_output_to(codes(Codes), print_message_lines(current_output, '', Lines)).

% Prolog would print an error in a file and go on without the clause.
:- multifile user:message_hook/3.
user:message_hook(Error, error, _) :-
    loading,
    describe(Error, Cause),
    (   source_location(_, Line), Error \= error(syntax_error(_), _)
    ->  assertz(load_fault(fault("line ~d: ~s", [Line, Cause])))
    ;   assertz(load_fault(fault("~s", [Cause])))
    ).

load_rules(Path, Text, Supplied) :-
    forall(member(Predicate, Supplied), dynamic(user:Predicate)),
    setup_call_cleanup(
        ( open_string(Text, Stream), assertz(loading) ),
        load_files(bot:Path, [stream(Stream)]),
        ( retractall(loading), close(Stream) )),
    forall(load_fault(Fault), throw(Fault)),
    ( source_file_property(Path, module(Module)) -> true ; Module = bot ),
    assertz(rules_module(Module)),
    maplist(pass_through(Module), [victory/3|Supplied]).

% A file that declares `:- dynamic owner/2` still has to see the game's facts.
pass_through(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    (   \+ predicate_property(Module:Head, implementation_module(Module))
    ->  true
    ;   predicate_property(Module:Head, number_of_clauses(0))
    ->  assertz((Module:Head :- user:Head))
    ;   memberchk(Name/Arity, [player/1, territory/1, neighbor/2, owner/2, army/2])
    ->  throw(fault("it defines ~q, which the game supplies", [Name/Arity]))
    ;   true
    ).

defines(Name/Arity) :-
    rules_module(Module),
    current_predicate(Module:Name/Arity).

replace_facts(Predicates, Facts) :-
    forall(member(Name/Arity, Predicates), ( functor(Head, Name, Arity), retractall(user:Head) )),
    forall(member(Fact, Facts), assertz(user:Fact)).

number_territories(Names) :-
    retractall(territory_number(_, _)),
    forall(nth0(Number, Names, Name), assertz(territory_number(Name, Number))).

ask(Name, Arguments) :-
    rules_module(Module),
    user:to_move(Player),
    Goal =.. [Name, Player|Arguments],
    call(Module:Goal).

%!  choose(+Name, +Allowed, -Numbers) is semidet.
%   The first answer whose territories, as a list of numbers, are among the Allowed.
choose(Name, Allowed, Numbers) :-
    Allowed = [Example|_],
    same_length(Example, Territories),
    ask(Name, Territories),
    maplist(numbered, Territories, Numbers),
    memberchk(Numbers, Allowed).

numbered(Territory, Number) :-
    (   territory_number(Territory, Number)
    *-> true
    ;   throw(fault("there is no territory ~q", [Territory]))
    ).

count(Name, Numbers, Count) :-
    maplist(territory_number, Territories, Numbers),
    append(Territories, [Answer], Arguments),
    ask(Name, Arguments),
    Count is max(0, min(1_000_000, integer(Answer))).
