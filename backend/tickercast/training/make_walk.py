"""Write the random walk's bundle again: python -m tickercast.training.make_walk"""

from tickercast import registry
from tickercast.networks import walk
from tickercast.networks.network import Network
from tickercast.training.saving import save

if __name__ == "__main__":
    facts = {"symbols": [], "seed": 0, "settings": {}, "history": {"loss": []}, "scorecard": None}
    command = f"python -m {__spec__.name}"
    save(
        Network("walk", walk.build(), None),
        registry.shipped_version("walk").folder,
        facts | {"command": command},
    )
