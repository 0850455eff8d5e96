% Divides the land into contiguous continents of the ordered sizes.
%
% edge(A,B)        A and B lie side by side
% capital(C,T)     continent C spreads from T
% claim(T,C,Rank)  T may belong to C; claims of high rank are granted first
% size(Least,Most)  gateways(Least,Most)

beside(A,B) :- edge(A,B).
beside(B,A) :- edge(A,B).

{ in(T,C) : claim(T,C,_) } = 1 :- claim(T,_,_).
:- capital(C,T), not in(T,C).
:- capital(C,_), size(Least,Most), not Least { in(T,C) } Most.

reached(T,C) :- capital(C,T).
% In two steps, or the grounder pairs every two members of a continent.
touched(B,C) :- reached(A,C), beside(A,B).
reached(B,C) :- touched(B,C), in(B,C).
:- in(T,C), not reached(T,C).

% Where gateways are scarce, the continents must meet so that those few can join them all.
scarce(Most) :- gateways(_,Most), Most = 1..2.
{ gateway(T,C) : in(T,C) } Most :- capital(C,_), scarce(Most).
joined(0).
joined(D) :- joined(C), gateway(A,C), beside(A,B), gateway(B,D).
:- scarce(_), capital(C,_), not joined(C).

#heuristic in(T,C) : claim(T,C,Rank). [Rank, true]

#show in/2.
