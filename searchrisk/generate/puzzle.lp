% Proposes a position in which red needs a few more territories and has several ways to try.
%
% border(A,B)      A can attack B
% wish(T,R,Rank)   the seed would like T to be red (R = 1) or blue (R = 0); high ranks count first
% start(T,Rank)    T may hold one of red's stacks
% guard(T,N,Rank)  the seed would like N armies on T if it is blue
% holds(N)  stacks(N)  conquests(N)

territory(T) :- wish(T,_,_).

{ red(T) : territory(T) } = N :- holds(N).
{ stack(T) : start(T,_) } = N :- stacks(N).
:- stack(T), not red(T).

% Red has a real choice, and every stack is part of it.
attack(A,B) :- stack(A), border(A,B), not red(B).
:- not 2 { attack(A,B) } 6.
:- #count { B : attack(_,B) } < 2.
:- stack(A), not attack(A,_).

% The blue territories that red could reach in time. With too few the goal is out of reach or the
% way is forced; with too many the proof is slow and a person cannot see it all.
within(B,1) :- attack(_,B).
within(B,K+1) :- within(A,K), border(A,B), not red(B), conquests(N), K < N.
in_play(T) :- within(T,_).
:- conquests(N), not N+1 { in_play(T) } N+5.

% One of the first attacks is tempting, and another is harder.
{ weak(T) } :- in_play(T).
armies(T,1) :- weak(T).
armies(T,N) :- in_play(T), not weak(T), guard(T,N,_), N > 1.
armies(T,2) :- in_play(T), not weak(T), guard(T,1,_).
:- #count { N : attack(_,T), armies(T,N) } < 2.

#heuristic stack(T) : start(T,Rank). [20000+Rank, true]
#heuristic red(T) : wish(T,1,Rank). [10000+Rank, true]
#heuristic red(T) : wish(T,0,Rank). [10000+Rank, false]
#heuristic weak(T) : guard(T,1,Rank). [1+Rank, true]
#heuristic weak(T) : guard(T,N,Rank), N > 1. [1+Rank, false]

#show red/1.
#show stack/1.
#show armies/2.
