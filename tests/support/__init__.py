"""What the black-box tests share. fixtures.py is the place to start."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
