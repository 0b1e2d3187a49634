"""Whole conversations: each reply goes to a detector with what came before it, and a call's arguments are computed."""
